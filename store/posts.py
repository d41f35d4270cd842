"""Reading stored posts, and the windows that they make."""

from collections import defaultdict
from collections.abc import Collection

from msgspec import Struct
from sqlalchemy import Connection, func, select, true

from posts.post import Post
from posts.window import MAX_REPLIES, Window
from store.rows import among, fetch
from store.tables import conversations, posts

_CONTENT = select(posts.c.conversation_id, posts.c.content, posts.c.original).where(
    posts.c.content.is_not(None)
)
_SOURCES = _CONTENT.where(among(posts.c.id), posts.c.conversation_id == posts.c.id)
_WANTED = select(conversations.c.id).where(among(conversations.c.id)).subquery()
_EARLIEST = (
    _CONTENT.where(posts.c.conversation_id == _WANTED.c.id, posts.c.id != _WANTED.c.id)
    .where(~posts.c.deleted, posts.c.link.is_(None))
    .order_by(posts.c.link, posts.c.created_at, func.length(posts.c.id), posts.c.id)
    .limit(MAX_REPLIES)
    .lateral()
)
_REPLIES = select(_EARLIEST).join_from(_WANTED, _EARLIEST, true())


def windows(connection: Connection, conversation_ids: Collection[str]) -> list[Window]:
    """The windows of those conversations that have a source."""
    found = sources(connection, conversation_ids)
    replies = defaultdict(list)
    for row in fetch(connection, _REPLIES, _Content, ids=list(found)):
        replies[row.conversation_id].append(row.post)
    return [Window.of(source, replies[id_]) for id_, source in found.items()]


def sources(connection: Connection, conversation_ids: Collection[str]) -> dict[str, Post]:
    rows = fetch(connection, _SOURCES, _Content, ids=list(conversation_ids))
    return {row.conversation_id: row.post for row in rows}


def deleted(connection: Connection, ids: Collection[str]) -> set[str]:
    query = select(posts.c.id).where(among(posts.c.id, ids), posts.c.deleted)
    return set(connection.scalars(query))


def not_sources(connection: Connection, ids: Collection[str]) -> set[str]:
    query = select(posts.c.id).where(among(posts.c.id, ids), posts.c.conversation_id != posts.c.id)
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
