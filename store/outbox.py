"""Revisions that are stored and not yet on the topic."""

from collections.abc import Collection

from sqlalchemy import Connection, any_, func, select, update

from models.verdict import Verdict
from store import verdicts
from store.rows import among
from store.tables import conversations

CHUNK = 2_000
UNSENT = conversations.c.sent_revision < conversations.c.revision
_FREE = select(conversations.c.id).where(UNSENT).limit(CHUNK).with_for_update(skip_locked=True)
_CLAIM = (
    update(conversations)
    .where(conversations.c.id == any_(func.array(_FREE.scalar_subquery())))
    .values(sent_revision=conversations.c.revision)
    .returning(conversations.c.id)
)


def claim(connection: Connection) -> dict[str, Verdict | None]:
    """Takes some, with `None` for a deleted verdict. They count as sent if the caller commits.

    The rows stay locked until then, so no other worker can send a later revision first.
    """
    ids = connection.scalars(_CLAIM).all()
    return dict.fromkeys(ids) | verdicts.current(connection, ids) if ids else {}


def size(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(UNSENT)) or 0


def mark_unsent(connection: Connection, ids: Collection[str]) -> None:
    doubted = update(conversations).where(among(conversations.c.id, ids))
    connection.execute(doubted.values(sent_revision=0))
