"""The two kinds of input: how a message of each is read, and what storing it involves."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import partial
from typing import Protocol, TypeVar

from msgspec import Struct
from sqlalchemy import Connection

from posts.decode import decode
from posts.errors import Unreadable
from posts.fields import optional_id
from posts.label import Label
from posts.label_message import decode_label
from posts.post import AccountDeletion, Event, Skip
from posts.record import Record
from store import authors, conversations, filing, labels, spread
from store.database import Database
from streams.judge import Judge
from streams.message import CONVERSATION_HEADER, Message

Item = TypeVar("Item")
Fate = Skip | Unreadable | None  # `None` for a message that was applied

_ROOM_CHECK_SECONDS = 60


class Intake(Protocol[Item]):
    def read(self, message: Message) -> Item | Skip:
        """Raises `Unreadable`."""

    def prepare(self, items: Sequence[Item]) -> None:
        """Does whatever has to be committed before the batch's own transaction begins."""

    def store(self, connection: Connection, items: Sequence[Item]) -> list[Fate]: ...


class Arrival(Struct, gc=False):
    """What one payload holds."""

    records: list[Record]
    deleted_authors: list[str]

    @classmethod
    def of(cls, events: Sequence[Event], header_id: str | None = None) -> "Arrival":
        arrival = cls([], [])
        for event in events:
            if isinstance(event, AccountDeletion):
                arrival.deleted_authors.append(event.author_id)
            else:
                arrival.records.append(Record.of(event, header_id).slimmed())
        return arrival


class PostIntake:
    def __init__(self, database: Database, judge: Judge) -> None:
        self._database, self._judge = database, judge
        self._may_wait, self._checked_at = True, float("-inf")

    def read(self, message: Message) -> Arrival | Skip:
        if isinstance(events := decode(message.value), Skip):
            return events
        if not (header := dict(message.headers).get(CONVERSATION_HEADER)):
            return Arrival.of(events)
        try:
            return Arrival.of(events, optional_id(header.decode().replace("\0", "\ufffd")))
        except UnicodeDecodeError:
            raise Unreadable(f"its {CONVERSATION_HEADER} header is not valid UTF-8") from None

    def prepare(self, items: Sequence[Arrival]) -> None:
        if deleted := _deleted_authors(items):
            with self._database.transaction("exclusive") as connection:
                authors.block(connection, deleted)
        if time.monotonic() > self._checked_at + _ROOM_CHECK_SECONDS:
            with self._database.transaction() as connection:
                self._may_wait = filing.has_room_to_wait(connection)
            self._checked_at = time.monotonic()

    def store(self, connection: Connection, items: Sequence[Arrival]) -> list[Fate]:
        records = [record for arrival in items for record in arrival.records]
        if deleted := _deleted_authors(items):
            records += [Record(id_, deleted=True) for id_ in authors.post_ids(connection, deleted)]
        filed = filing.file(connection, records, may_wait=self._may_wait)
        conversations.lock(connection, filed.spread, changed=filed.windows)
        spread.add(connection, filed.spread)
        self._judge.revise(connection, filed.windows, "post")
        labels.note_changed_sources(connection, filed.sources)
        if not filed.skipped and not filed.refused:
            return [None] * len(items)
        return [_fate(arrival, filed) for arrival in items]


class LabelIntake:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge

    def read(self, message: Message) -> Label:
        return decode_label(message.value, datetime.fromtimestamp(message.timestamp, UTC))

    def prepare(self, items: Sequence[Label]) -> None:
        pass

    def store(self, connection: Connection, items: Sequence[Label]) -> list[Fate]:
        dropped = labels.add(connection, items, partial(self._judge.trained_on, connection))
        return [Skip(why) if (why := dropped.get(it.conversation_id)) else None for it in items]


def _deleted_authors(items: Sequence[Arrival]) -> set[str]:
    return {author for arrival in items for author in arrival.deleted_authors}


def _fate(arrival: Arrival, filed: filing.Filed) -> Fate:
    ids = {record.id for record in arrival.records}
    if ids & filed.refused:
        return Unreadable(f"its parent is unknown, and {filing.MAX_WAITING:,} posts already wait")
    return Skip(filed.skipped[min(ids)]) if ids and ids <= filed.skipped.keys() else None
