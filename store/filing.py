"""Merging arrivals with the stored posts, and putting each in its conversation.

Every write is guarded by the version that was read. A reply that relies on its parent writes the
parent's row too, so it cannot slip past a worker that is placing that parent: one of the two gets
a `Conflict`. No reply is left waiting for a link that has arrived.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime

from msgspec import Struct
from sqlalchemy import Connection, func, literal_column, select, true

from posts.post import Post
from posts.record import Link, Record
from posts.threads import place
from store import authors
from store.database import Conflict
from store.rows import among, fetch, upserting, write
from store.spread import Change
from store.tables import conversations, posts

MAX_WAITING = 10_000_000


class Row(Struct, gc=False):
    """With no content, no link and no deletion, it stands for a parent that has not arrived."""

    id: str
    conversation_id: str | None
    parent_id: str | None
    root_id: str | None
    header_id: str | None
    link: Link | None
    deleted: bool
    created_at: datetime | None
    author_id: str | None
    content: Post | None
    original: Post | None
    version: int
    stored_at: datetime

    @classmethod
    def of(cls, record: Record, conversation_id: str | None, version: int, now: datetime) -> "Row":
        post = record.post
        return cls(
            record.id,
            conversation_id,
            record.parent_id,
            record.root_id,
            record.header_id,
            record.link,
            record.deleted,
            post.created_at if post else None,
            record.author_id,
            record.latest,
            None if record.earliest is record.latest else record.earliest,
            version,
            now,
        )

    @property
    def record(self) -> Record:
        links = self.parent_id, self.root_id, self.header_id, self.link
        return Record(self.id, *links, self.deleted, self.original or self.content, self.content)


_LOAD = select(posts).where(among(posts.c.id))
_EXPIRED = select(conversations.c.id).where(among(conversations.c.id), conversations.c.expired)
_WRITE = upserting(
    posts, Row.__struct_fields__, where=posts.c.version == literal_column("excluded.version") - 1
).execution_options(preserve_rowcount=True)


class Filed(Struct):
    spread: dict[str, Change]  # for each conversation that gained, lost or changed anything
    windows: set[str]  # those in which that was a post
    sources: set[str]  # those in which it was the source
    skipped: dict[str, str]  # the reason for each post that was left out
    refused: set[str]  # posts that would have had to wait


def file(connection: Connection, arrivals: Iterable[Record], *, may_wait: bool = True) -> Filed:
    stored: dict[str, Row] = {}
    changed, skipped = _merge(connection, arrivals, stored)
    stored |= _load(connection, _parents(changed) - stored.keys() - changed.keys())
    homes = _place(connection, changed, stored)
    records = {
        id_: row.record for id_, row in stored.items() if homes[id_] != row.conversation_id
    } | changed

    refused = set() if may_wait else {id_ for id_ in changed.keys() - stored if not homes[id_]}
    for id_ in refused:
        del records[id_], changed[id_]
    touched = {
        id_: stored[id_].record if id_ in stored else Record(id_) for id_ in _parents(changed)
    }
    now = datetime.now(UTC)
    rows = {
        id_: Row.of(record, homes.get(id_), stored[id_].version + 1 if id_ in stored else 1, now)
        for id_, record in (touched | records).items()
    }
    _write(connection, rows)
    before, after = (
        [stored[id_] for id_ in records if id_ in stored],
        [rows[id_] for id_ in records],
    )
    return _effects(before, after, skipped, refused)


def has_room_to_wait(connection: Connection) -> bool:
    waiting = select(posts.c.stored_at).where(posts.c.conversation_id.is_(None)).limit(MAX_WAITING)
    return (
        connection.scalar(select(func.count()).select_from(waiting.subquery())) or 0
    ) < MAX_WAITING


def _merge(
    connection: Connection, arrivals: Iterable[Record], stored: dict[str, Row]
) -> tuple[dict[str, Record], dict[str, str]]:
    """The records that differ from their rows, which it reads into `stored`; and those skipped."""
    merged: dict[str, Record] = {}
    pending = list(arrivals)
    while pending:
        stored |= _load(connection, {record.id for record in pending} - merged.keys())
        for record in pending:
            row = stored.get(record.id)
            merged[record.id] = record.merge(merged.get(record.id) or (row.record if row else None))
        doomed = {merged[record.id].also_deletes for record in pending}
        pending = [
            Record(id_, deleted=True)
            for id_ in doomed
            if id_ and not (id_ in merged and merged[id_].deleted)
        ]
    skipped = dict.fromkeys(authors.blocked(connection, merged.values()), "forgotten author")
    merged |= {id_: merged[id_].erased() for id_ in skipped}
    changed = {
        id_: it for id_, it in merged.items() if id_ not in stored or it != stored[id_].record
    }
    for id_ in _expired(connection, changed):
        skipped[id_] = "expired"
        del changed[id_]
    return changed, skipped


def _place(
    connection: Connection, changed: Mapping[str, Record], stored: dict[str, Row]
) -> dict[str, str | None]:
    """Each post's conversation. The replies that may move with one are read into `stored`."""
    was_in = {id_: row.conversation_id for id_, row in stored.items()}
    relinked = {
        id_ for id_ in changed.keys() & stored if _links(changed[id_]) != _links(stored[id_].record)
    }
    records, first_round = dict(changed), True
    while True:
        homes = was_in | place(records, was_in)
        # What hangs from a post that waited, and still waits, stays as it is.
        if not (moved := {id_ for id_ in relinked if homes[id_] or was_in[id_]}):
            return homes
        # Their replies can link up yet more posts. Taking all of those at once ends the rounds.
        moved, first_round = moved if first_round else relinked, False
        relinked = relinked - moved
        for id_, found in _descendants(connection, moved).items():
            row = stored.setdefault(id_, found)  # the first reading's version is the guard
            was_in[id_] = row.conversation_id
            records.setdefault(id_, row.record)


def _links(record: Record) -> tuple[str | None, str | None]:
    return record.named, record.follows


def _parents(records: Mapping[str, Record]) -> set[str]:
    return {parent for record in records.values() if (parent := record.follows)}


def _effects(
    before: list[Row], after: list[Row], skipped: dict[str, str], refused: set[str]
) -> Filed:
    filed = Filed(defaultdict(Change), set(), set(), skipped, refused)
    for sign, rows in ((-1, before), (1, after)):
        for row in rows:
            if (home := row.conversation_id) is None:
                continue
            change = filed.spread[home]
            if row.id == home:
                filed.sources.add(home)
            elif row.content:
                change.replies += sign
            elif row.link == "repost" and not row.deleted:
                change.reposts += sign
            if row.content:
                filed.windows.add(home)
    return filed


def _load(connection: Connection, ids: Collection[str]) -> dict[str, Row]:
    if not ids:
        return {}
    return {row.id: row for row in fetch(connection, _LOAD, Row, ids=list(ids))}


def _descendants(connection: Connection, ids: Collection[str]) -> dict[str, Row]:
    """The posts that reach one of these by nothing but their chain of parents."""
    if not ids:
        return {}
    children = select(posts.c.id).where(posts.c.root_id.is_(None), posts.c.header_id.is_(None))
    below = children.where(among(posts.c.parent_id, ids)).cte("below", recursive=True)
    # OFFSET 0 keeps this an index look-up. Merged into a join, it may scan the table at each level.
    next_level = (
        children.where(posts.c.parent_id == below.c.id).offset(0).correlate(below).lateral()
    )
    below = below.union(select(next_level).join_from(below, next_level, true()))
    return _load(connection, connection.scalars(select(below.c.id)).all())


def _expired(connection: Connection, records: Mapping[str, Record]) -> Iterable[str]:
    """The replies to purged conversations. Sending the source again starts one afresh."""
    homes = {
        id_: home
        for id_, record in records.items()
        if not record.deleted and (home := record.named or record.follows) and home not in records
    }
    expired = set(connection.scalars(_EXPIRED, {"ids": list({*homes.values()})})) if homes else ()
    return [id_ for id_, home in homes.items() if home in expired]


def _write(connection: Connection, rows: Mapping[str, Row]) -> None:
    ordered = [rows[id_] for id_ in sorted(rows)]  # every worker locks rows in one order
    if write(connection, _WRITE, ordered).rowcount < len(rows):
        raise Conflict
