"""Removing what is older than the retention setting. Tombstones and labelled posts stay."""

from datetime import datetime

from sqlalchemy import Connection, delete, exists, func, select, update

from store import verdicts
from store.outbox import UNSENT
from store.rows import among
from store.tables import conversations, labels, posts, rulings, spread, watched

_CHUNK = 1_000


def purge_conversations(connection: Connection, before: datetime) -> int | None:
    """Purges some, under the exclusive lock. Returns how many verdicts went, or `None` when done.

    A purged conversation leaves a mark for one more retention period, so that its late replies
    are counted as expired instead of waiting for a source.
    """
    labelled = exists().where(
        rulings.c.conversation_id == conversations.c.id, rulings.c.label.is_not(None)
    )
    awaiting_null = conversations.c.expired & UNSENT
    old = select(conversations.c.id).where(
        conversations.c.changed_at < before, ~labelled, ~awaiting_null
    )
    if not (ids := connection.scalars(old.limit(_CHUNK)).all()):
        return None
    connection.execute(delete(posts).where(among(posts.c.conversation_id, ids), ~posts.c.deleted))
    for table in (spread, labels):
        connection.execute(delete(table).where(among(table.c.conversation_id, ids)))
    retracted = verdicts.retract(connection, ids)
    chosen = among(conversations.c.id, ids)
    marked = update(conversations).where(chosen, UNSENT)
    connection.execute(marked.values(expired=True, changed_at=func.now()))
    connection.execute(delete(conversations).where(chosen, ~UNSENT))
    return len(retracted)


def purge_waiting(connection: Connection, before: datetime) -> int:
    """Removes the posts whose chain of parents never reached a source."""
    old = posts.c.conversation_id.is_(None), posts.c.stored_at < before, ~posts.c.deleted
    removed = connection.execute(
        delete(posts).where(*old, posts.c.content.is_not(None) | posts.c.link.is_not(None))
    ).rowcount
    # A missing parent's row stays for as long as a reply waits for it.
    child = posts.alias("child")
    awaited = exists().where(
        child.c.parent_id == posts.c.id, child.c.root_id.is_(None), child.c.header_id.is_(None)
    )
    connection.execute(delete(posts).where(*old, ~awaited))
    return removed


def purge_watched(connection: Connection, before: datetime) -> None:
    """Lets the connectors stop following posts that are no longer stored."""
    stored = exists().where(posts.c.id == watched.c.id, ~posts.c.deleted)
    by_author = exists().where(posts.c.author_id == watched.c.id)
    connection.execute(delete(watched).where(watched.c.seen_at < before, ~stored, ~by_author))
