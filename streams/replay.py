"""Playing a dump in time order, as the platform would have sent it."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from operator import attrgetter
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, Protocol, Self

from posts import dumps
from posts.decode import decode
from posts.errors import Unreadable
from posts.label import Label
from posts.post import Deletion, Event, Post, Repost, Skip
from streams.message import MAX_VALUE_BYTES

LABELER = "replay"


class Inlet(Protocol):
    def post(self, payload: bytes, key: str | None, conversation_id: str | None) -> None: ...

    def label(self, label: Label) -> None: ...

    def flush(self) -> None: ...


class _Cue(NamedTuple):
    at: float  # Unix seconds, by the dump's clock
    key: str | None
    conversation_id: str | None = None
    start: int = 0  # of the payload, in the spool
    size: int = 0
    is_rumor: bool | None = None  # set on a label


class Recording:
    """A dump, sorted by time. Its payloads wait in a temporary file, not in memory."""

    def __init__(
        self, dump: Path, label_share: float = 0, label_delay: timedelta = timedelta()
    ) -> None:
        self._spool = TemporaryFile()  # noqa: SIM115
        self.too_large: list[str] = []  # where each is in the dump
        self.truth: dict[str, bool] = {}  # whether each source that it labels is a rumor
        cues = list(self._record(dump, label_share, label_delay.total_seconds()))
        # Whatever came before the first dated post is played with it.
        first = min((cue.at for cue in cues if cue.at > 0), default=0)
        self._cues = sorted(
            (cue if cue.at > 0 else cue._replace(at=first) for cue in cues), key=attrgetter("at")
        )
        self.labels = sum(cue.is_rumor is not None for cue in cues)
        self.posts = len(cues) - self.labels

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._spool.close()

    def __len__(self) -> int:
        return len(self._cues)

    def play(
        self, inlet: Inlet, speed: float | None = None, rate: float | None = None
    ) -> Iterator[None]:
        """Yields after each message. `speed` multiplies the dump's clock; `rate` is per second."""
        began = time.monotonic()
        for number, cue in enumerate(self._cues):
            due = (cue.at - self._cues[0].at) / speed if speed else number / rate if rate else 0
            if began + due > time.monotonic():
                inlet.flush()
                time.sleep(max(0, began + due - time.monotonic()))
            if cue.is_rumor is not None and cue.key:
                now = datetime.now(UTC)
                inlet.label(Label(cue.key, "rumor" if cue.is_rumor else "non-rumor", LABELER, now))
            else:
                self._spool.seek(cue.start)
                inlet.post(self._spool.read(cue.size), cue.key, cue.conversation_id)
            yield
        inlet.flush()

    def _record(self, dump: Path, label_share: float, label_delay: float) -> Iterator[_Cue]:
        at = float("-inf")  # a message with no time keeps its place behind the one before it
        keys: dict[str, str] = {}
        for entry in dumps.read(dump):
            if len(entry.payload) > MAX_VALUE_BYTES:
                self.too_large.append(entry.origin)
                continue
            event, key = _first_event(entry.payload), entry.conversation_id
            if isinstance(event, Post):
                if moment := event.edited_at or event.created_at:
                    at = moment.timestamp()
                link = event.anchor_id or event.parent_id or event.id
                key = keys[event.id] = key or event.conversation_id or keys.get(link, link)
            elif isinstance(event, Repost | Deletion):
                link = event.post_id if isinstance(event, Repost) else event.id
                key = key or keys.get(link, link)
            start = self._spool.tell()
            yield _Cue(at, key, entry.conversation_id, start, self._spool.write(entry.payload))
            if isinstance(event, Post) and event.id == key and entry.label is not None:
                self.truth[event.id] = entry.label
                if _draw(event.id) < label_share:
                    yield _Cue(at + label_delay, key, is_rumor=entry.label)


def _first_event(payload: bytes) -> Event | None:
    try:
        decoded = decode(payload)
    except Unreadable:
        return None  # it is sent all the same, and the worker rejects it
    return None if isinstance(decoded, Skip) else decoded[0]


def _draw(conversation_id: str) -> float:
    """A number in [0, 1) that is the same on every run."""
    return int.from_bytes(blake2b(conversation_id.encode(), digest_size=6).digest()) / 2**48
