"""Reading stored posts, and the windows that they make."""

from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct
from sqlalchemy import Connection, func, select, true

from posts.post import Post
from posts.window import MAX_REPLIES, Window
from store.rows import among, fetch
from store.tables import conversations, posts


def windows(connection: Connection, conversation_ids: Collection[str]) -> list[Window]:
    """The windows of those conversations that have a source."""
    found = sources(connection, conversation_ids)
    wanted = select(conversations.c.id).where(among(conversations.c.id, found)).subquery()
    earliest = (
        select(posts.c.conversation_id, posts.c.content, posts.c.original)
        .where(posts.c.conversation_id == wanted.c.id, posts.c.id != wanted.c.id)
        .where(~posts.c.deleted, posts.c.link.is_(None), posts.c.content.is_not(None))
        .order_by(posts.c.link, posts.c.created_at, func.length(posts.c.id), posts.c.id)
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
