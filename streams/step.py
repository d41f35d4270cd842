"""The batch step: decode, store and score in one transaction, then publish.

It knows nothing of Kafka. Whoever feeds it may mark a batch as read once a call returns, and must
feed the batch again if the call raises. Feeding a batch twice changes nothing.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import TypeVar

from sqlalchemy import Connection
from sqlalchemy.exc import DataError

from posts.decode import decode
from posts.errors import Unreadable
from posts.fields import optional_id
from posts.label import Label
from posts.label_message import decode_label
from posts.payload import explained
from posts.post import Skip
from posts.record import Record
from store import labels, outbox, posts, progress, rescoring
from store.database import Conflict, Database
from store.progress import Outcome
from streams.judge import Judge
from streams.message import CONVERSATION_HEADER, Message, Outlet, Rejection

Item = TypeVar("Item", Record, Label)
Result = TypeVar("Result")
APPLIED = "applied"


class Step:
    """With no outlet, what it stores waits in the table for a worker to send it."""

    def __init__(
        self, database: Database, outlet: Outlet | None = None, threshold: float | None = None
    ) -> None:
        self._database = database
        self._outlet = outlet
        self._in_doubt: set[str] = set()
        with database.transaction(patience="1h") as connection:
            self._judge = Judge(connection, threshold)

    def take_posts(self, messages: Sequence[Message]) -> None:
        self._take(messages, _read_post, self._file_posts)

    def take_labels(self, messages: Sequence[Message]) -> None:
        self._take(messages, _read_label, self._file_labels)

    def erase(self, post_ids: Iterable[str]) -> None:
        """The same as a deletion message for each."""
        tombstones = [Record(id_, deleted=True) for id_ in post_ids]
        self._write(lambda connection: self._file_posts(connection, tombstones))
        self.publish()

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
        self.publish()
        return more

    def rescore_all(self, advance: Callable[[int], object]) -> int:
        """Brings verdicts of every age up to date. Returns how many changed."""
        revised, reached = 0, None
        while True:
            with self._database.transaction() as connection:
                standing = rescoring.older_than(connection, reached, within=None)
            if not standing:
                return revised
            revised += self._write(partial(self._judge.refresh, standing=standing))
            self.publish()
            advance(len(standing))
            reached = standing[-1].changed_at, standing[-1].conversation_id

    def publish(self) -> None:
        """Sends every revision that is stored and unsent, whichever process stored it."""
        while self._outlet:
            with suppress(Conflict):
                if not self._publish_some(self._outlet):
                    return

    def _publish_some(self, outlet: Outlet) -> int:
        with self._database.transaction() as connection:
            if self._in_doubt:
                # These were on their way when their locks were lost, and may have landed on top
                # of a later revision from another worker.
                outbox.mark_unsent(connection, self._in_doubt)
            if unsent := outbox.claim(connection):
                self._in_doubt.update(unsent)
                outlet.publish(unsent)
        self._in_doubt.clear()
        return len(unsent)

    def _take(
        self,
        messages: Sequence[Message],
        read: Callable[[Message], Item | Skip],
        file: Callable[[Connection, Sequence[Item]], list[str]],
    ) -> None:
        readable: list[Message] = []
        items: list[Item] = []
        settled: list[Outcome] = []
        rejections: list[Rejection] = []
        for message in messages:
            try:
                item = read(message)
            except Unreadable as error:
                rejections.append(Rejection(message, str(error)))
                settled.append(_outcome(message, "rejected"))
                continue
            if isinstance(item, Skip):
                settled.append(_outcome(message, f"skipped: {item.reason}"))
            else:
                readable.append(message)
                items.append(item)

        def store(connection: Connection) -> None:
            names: list[str] = file(connection, items) if items else []
            progress.count(connection, [*settled, *map(_outcome, readable, names)])

        try:
            self._write(store)
        except (DataError, ValueError, ArithmeticError) as error:
            # Some message could be read, yet not stored or scored. Halving finds it.
            if half := len(messages) // 2:
                self._take(messages[:half], read, file)
                self._take(messages[half:], read, file)
                return
            self._write(partial(progress.count, outcomes=[_outcome(messages[0], "rejected")]))
            reason = f"it could not be stored or scored ({type(error).__name__})"
            rejections = [Rejection(messages[0], reason)]
        if self._outlet:
            self._outlet.reject(rejections)
        self.publish()

    def _write(self, work: Callable[[Connection], Result]) -> Result:
        while True:
            with suppress(Conflict), self._database.transaction("shared") as connection:
                self._judge.catch_up(connection)
                return work(connection)

    def _file_posts(self, connection: Connection, records: Sequence[Record]) -> list[str]:
        arrivals: dict[str, Record] = {}
        for record in records:
            arrivals[record.id] = record.merge(arrivals.get(record.id))
        filed = posts.file(connection, arrivals)
        self._judge.revise(connection, filed.conversations, "post")
        labels.note_changed_sources(connection, filed.sources)
        skipped = {id_: f"skipped: {reason}" for id_, reason in filed.skipped.items()}
        return [skipped.get(record.id, APPLIED) for record in records]

    def _file_labels(self, connection: Connection, arrivals: Sequence[Label]) -> list[str]:
        gone = labels.add(connection, arrivals, partial(self._judge.trained_on, connection))
        return ["skipped: deleted post" if a.conversation_id in gone else APPLIED for a in arrivals]

    def _rescore_some(self, connection: Connection) -> bool:
        current = rescoring.latest(connection, claim=True)
        if current is None or current.finished:
            return False
        if ruled := rescoring.newly_ruled(connection, current):
            self._judge.revise(connection, ruled, "label")
        else:
            self._judge.refresh(connection, rescoring.next_recent(connection, current))
        return True


def _read_post(message: Message) -> Record | Skip:
    decoded = decode(message.value)
    if isinstance(decoded, Skip):
        return decoded
    if not (header := dict(message.headers).get(CONVERSATION_HEADER)):
        return Record.of(decoded)
    with explained():
        return Record.of(decoded, optional_id(header.decode().replace("\0", "\ufffd")))


def _read_label(message: Message) -> Label:
    return decode_label(message.value, datetime.fromtimestamp(message.timestamp, UTC))


def _outcome(message: Message, name: str) -> Outcome:
    return Outcome(message.topic, message.partition, message.offset, name)
