"""Asking for the replies to recent sources, on platforms whose streams leave them out."""

from collections.abc import Awaitable, Callable
from datetime import timedelta
from typing import NamedTuple, NoReturn

from streams.ingest.relay import Relay

MAX_FOLLOWED = 10_000
_SHORTEST_SECONDS = 30
_LOOK_SECONDS = 5


class _Thread(NamedTuple):
    seen_at: float
    asked_at: float | None = None

    @property
    def due_at(self) -> float:
        """Replies come early, so the wait grows with the age of the post."""
        last = self.asked_at or self.seen_at
        return last + max(_SHORTEST_SECONDS, (last - self.seen_at) / 2)


async def follow(
    relay: Relay,
    period: timedelta,
    ask: Callable[[list[str], float | None], Awaitable[None]],
    *,
    at_once: int,
    usable: Callable[[str], bool],
) -> NoReturn:
    """`ask` gets some sources' ids, and the time up to which all their replies are known."""
    clock, threads = relay.clock, dict[str, _Thread]()
    while True:
        ages = await relay.sources(period, MAX_FOLLOWED)
        now = clock.now()
        threads = {
            id_: threads.get(id_) or _Thread(now - age) for id_, age in ages.items() if usable(id_)
        }
        due = [id_ for id_, thread in threads.items() if thread.due_at <= now]
        due.sort(key=lambda id_: threads[id_].due_at)
        for start in range(0, len(due), at_once):
            ids, asked_at = due[start : start + at_once], clock.now()
            await ask(ids, min(threads[id_].asked_at or 0 for id_ in ids) or None)
            threads |= {id_: threads[id_]._replace(asked_at=asked_at) for id_ in ids}
            if clock.now() > now + _SHORTEST_SECONDS:
                break  # newer sources may be waiting
        else:
            await clock.sleep(_LOOK_SECONDS)
