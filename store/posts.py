"""Stored posts, and the windows that they make."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime

from msgspec import Struct
from sqlalchemy import Connection, func, literal_column, select, true

from posts.post import Post
from posts.record import Record
from posts.threads import place
from posts.window import MAX_REPLIES, Window
from store import authors
from store.database import Conflict
from store.rows import among, fetch, upserting
from store.tables import conversations, posts


class Row(Struct, gc=False):
    """With no content and not deleted, it stands for a parent that has not arrived."""

    id: str
    conversation_id: str | None
    parent_id: str | None
    root_id: str | None
    header_id: str | None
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
        links = self.parent_id, self.root_id, self.header_id
        return Record(self.id, *links, self.deleted, self.original or self.content, self.content)


class Filed(Struct):
    conversations: set[str]  # those that gained, lost or changed a post
    sources: set[str]  # those whose source is what changed
    skipped: dict[str, str]  # the reason for each post that was left out


def file(connection: Connection, arrivals: Mapping[str, Record]) -> Filed:
    """Merges the records with what is stored, and puts each in its conversation.

    Every write is guarded by the version that was read. A reply that relies on its parent writes
    the parent's row too, so it cannot slip past a worker that is placing that parent: one of the
    two gets a `Conflict`. No reply is left waiting for a link that has arrived.
    """
    stored = _load(connection, arrivals)
    known = {id_: row.record for id_, row in stored.items()}
    merged = {id_: record.merge(known.get(id_)) for id_, record in arrivals.items()}
    skipped = dict.fromkeys(authors.blocked(connection, merged.values()), "forgotten author")
    merged |= {id_: merged[id_].erased() for id_ in skipped}
    changed = {id_: record for id_, record in merged.items() if record != known.get(id_)}
    for id_ in _expired(connection, changed):
        skipped[id_] = "expired"
        del changed[id_]

    parents = {record.follows for record in changed.values() if record.follows}
    relinked = [
        id_
        for id_, record in changed.items()
        if id_ in known and (record.named, record.follows) != (known[id_].named, known[id_].follows)
    ]
    below = _descendants(connection, relinked)
    # The first reading of a row is the one that was merged, so its version is the guard.
    stored = _load(connection, parents - stored.keys() - changed.keys()) | below | stored
    records = {id_: stored[id_].record for id_ in below} | changed
    was_in = {id_: row.conversation_id for id_, row in stored.items()}
    now_in = was_in | place(records, was_in)
    touched = {id_: stored[id_].record if id_ in stored else Record(id_) for id_ in parents}
    _write(connection, touched | records, now_in, stored)

    homes = {(id_, home.get(id_)) for id_ in records for home in (was_in, now_in)}
    return Filed(
        conversations={home for _, home in homes if home},
        sources={id_ for id_, home in homes if id_ == home},
        skipped=skipped,
    )


def windows(connection: Connection, conversation_ids: Collection[str]) -> list[Window]:
    """The windows of those conversations that have a source."""
    found = sources(connection, conversation_ids)
    wanted = select(conversations.c.id).where(among(conversations.c.id, found)).subquery()
    earliest = (
        select(posts.c.conversation_id, posts.c.content, posts.c.original)
        .where(posts.c.conversation_id == wanted.c.id, posts.c.id != wanted.c.id)
        .where(posts.c.content.is_not(None))
        .order_by(posts.c.created_at, func.length(posts.c.id), posts.c.id)
        .limit(MAX_REPLIES)
        .lateral()
    )
    replies = defaultdict(list)
    for row in fetch(connection, select(earliest).join_from(wanted, earliest, true()), _Content):
        replies[row.conversation_id].append(row.post)
    return [Window.of(source, replies[id_]) for id_, source in found.items()]


def sources(connection: Connection, conversation_ids: Collection[str]) -> dict[str, Post]:
    query = select(posts.c.conversation_id, posts.c.content, posts.c.original).where(
        among(posts.c.id, conversation_ids),
        posts.c.conversation_id == posts.c.id,
        posts.c.content.is_not(None),
    )
    return {row.conversation_id: row.post for row in fetch(connection, query, _Content)}


def deleted(connection: Connection, ids: Collection[str]) -> set[str]:
    query = select(posts.c.id).where(among(posts.c.id, ids), posts.c.deleted)
    return set(connection.scalars(query))


def is_stored(connection: Connection, id_: str) -> bool:
    query = select(posts.c.id).where(posts.c.id == id_, posts.c.content.is_not(None))
    return connection.scalar(query) is not None


class _Content(Struct, gc=False):
    conversation_id: str
    content: Post
    original: Post | None

    @property
    def post(self) -> Post:
        return self.original.updated(self.content) if self.original else self.content


def _load(connection: Connection, ids: Collection[str]) -> dict[str, Row]:
    if not ids:
        return {}
    query = select(posts).where(among(posts.c.id, ids))
    return {row.id: row for row in fetch(connection, query, Row)}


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
    query = select(conversations.c.id).where(
        among(conversations.c.id, set(homes.values())), conversations.c.expired
    )
    expired = set(connection.scalars(query)) if homes else set()
    return [id_ for id_, home in homes.items() if home in expired]


def _write(
    connection: Connection,
    records: Mapping[str, Record],
    homes: Mapping[str, str | None],
    stored: Mapping[str, Row],
) -> None:
    now = datetime.now(UTC)
    rows = [
        Row.of(records[id_], homes.get(id_), stored[id_].version + 1 if id_ in stored else 1, now)
        for id_ in sorted(records)  # every worker locks rows in one order
    ]
    unmoved = posts.c.version == literal_column("excluded.version") - 1
    statement = upserting(posts, Row.__struct_fields__, rows, where=unmoved)
    written = connection.execute(statement.execution_options(preserve_rowcount=True)).rowcount
    if written < len(rows):
        raise Conflict
