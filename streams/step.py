"""The batch step: decode, store and score in one transaction, then publish.

It knows nothing of Kafka. Whoever feeds it may mark a batch as read once a call returns, and must
feed the batch again if the call raises. Feeding a batch twice changes nothing.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection

from posts.errors import Unreadable
from posts.post import AccountDeletion, Deletion, Skip
from store import conversations, progress, rescoring
from store.database import BadValue, Conflict, Database
from store.progress import Outcome
from streams.intake import Arrival, Fate, Intake, Item, LabelIntake, PostIntake
from streams.judge import Judge
from streams.message import Message, Outlet, Rejection
from streams.sender import Sender

Result = TypeVar("Result")


class Step:
    """With no outlet, what it stores waits in the table for a worker to send it."""

    def __init__(
        self, database: Database, outlet: Outlet | None = None, threshold: float | None = None
    ) -> None:
        self._database = database
        self._sender = Sender(database, outlet)
        with database.transaction(patience="1h") as connection:
            self.judge = Judge(connection, threshold)
        self._posts, self._labels = PostIntake(database, self.judge), LabelIntake(self.judge)

    def take_posts(self, messages: Sequence[Message]) -> list[Fate]:
        return self._take(self._posts, messages)

    def take_labels(self, messages: Sequence[Message]) -> list[Fate]:
        return self._take(self._labels, messages)

    def erase(self, deletion: Deletion | AccountDeletion) -> None:
        items = [Arrival.of([deletion])]
        self._posts.prepare(items)
        self._write(partial(self._posts.store, items=items))
        self._sender.publish()

    def tend(self) -> bool:
        """Does a little of the rescoring that labels and models call for. True if more is due."""
        with self._database.transaction() as connection:
            last = rescoring.latest(connection)
            idle = last is None or last.finished
            behind = idle and rescoring.is_behind(connection, last)
        if behind:
            with self._database.transaction("exclusive") as connection:
                rescoring.begin(connection)
        more = (behind or not idle) and self._write(self._rescore_some)
        self._sender.publish()
        return more

    def rescore_all(self, advance: Callable[[int], object]) -> int:
        """Brings verdicts of every age up to date. Returns how many changed."""
        revised, reached = 0, None
        while True:
            with self._database.transaction() as connection:
                standing = rescoring.older_than(connection, reached, within=None)
            if not standing:
                return revised
            revised += self._write(partial(self.judge.refresh, standing=standing))
            self._sender.publish()
            advance(len(standing))
            reached = standing[-1].changed_at, standing[-1].conversation_id

    def _take(self, intake: Intake[Item], messages: Sequence[Message]) -> list[Fate]:
        readings = [_read(intake, message) for message in messages]
        items = [it for it in readings if not isinstance(it, Skip | Unreadable)]

        def store(connection: Connection) -> list[Fate]:
            stored = iter(intake.store(connection, items) if items else ())
            fates = [it if isinstance(it, Skip | Unreadable) else next(stored) for it in readings]
            progress.count(connection, map(_outcome, messages, fates))
            return fates

        intake.prepare(items)
        try:
            fates = self._write(store)
        except (BadValue, ValueError, ArithmeticError) as error:
            # Some message could be read, yet not stored or scored. Halving finds it.
            if half := len(messages) // 2:
                return self._take(intake, messages[:half]) + self._take(intake, messages[half:])
            readings = [Unreadable(f"it could not be stored or scored ({type(error).__name__})")]
            items = []
            fates = self._write(store)
        pairs = zip(messages, fates, strict=True)
        self._sender.reject([Rejection(m, str(f)) for m, f in pairs if isinstance(f, Unreadable)])
        self._sender.publish()
        return fates

    def _write(self, work: Callable[[Connection], Result]) -> Result:
        while True:
            with suppress(Conflict), self._database.transaction("shared") as connection:
                self.judge.catch_up(connection)
                return work(connection)

    def _rescore_some(self, connection: Connection) -> bool:
        current = rescoring.latest(connection, claim=True)
        if current is None or current.finished:
            return False
        if ruled := rescoring.newly_ruled(connection, current):
            conversations.lock(connection, ruled)
            self.judge.revise(connection, ruled, "label")
        else:
            self.judge.refresh(connection, rescoring.next_recent(connection, current))
        return True


def _read(intake: Intake[Item], message: Message) -> Item | Skip | Unreadable:
    try:
        return intake.read(message)
    except Unreadable as error:
        return error
    except Exception as error:  # reading is pure, so this message would fail the same way for ever
        return Unreadable(f"it could not be read ({type(error).__name__})")


def _outcome(message: Message, fate: Fate) -> Outcome:
    name = (
        f"skipped: {fate.reason}" if isinstance(fate, Skip) else "rejected" if fate else "applied"
    )
    return Outcome(message.topic, message.partition, message.offset, name)
