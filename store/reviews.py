"""What reviewers have said, as the desk shows it back to them."""

from collections.abc import Collection
from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection, func, select

from posts.label import Class, Label, standing
from store.labels import ALL
from store.rows import among, fetch
from store.tables import labels, rulings, verdicts


class Precedent(Struct):
    conversation_id: str
    label: Class
    text: str


def standing_on(connection: Connection, ids: Collection[str]) -> list[Label]:
    """Each reviewer's latest word on those conversations, withdrawals included."""
    return standing(fetch(connection, ALL.where(among(labels.c.conversation_id, ids)), Label))


def precedents(connection: Connection, count: int) -> list[Precedent]:
    """The conversations that were labelled last."""
    query = (
        select(rulings.c.conversation_id, rulings.c.label)
        .add_columns(func.left(verdicts.c.text, 1_000).label("text"))
        .join_from(rulings, verdicts, verdicts.c.conversation_id == rulings.c.conversation_id)
        .where(rulings.c.label.is_not(None))
        .order_by(rulings.c.version.desc())
        .limit(count)
    )
    return fetch(connection, query, Precedent)


def applied_as(
    connection: Connection, ids: Collection[str], labeler: str, at: datetime
) -> int | None:
    """The version of the labels that holds this decision, once a worker has stored it."""
    query = (
        select(func.min(rulings.c.version))
        .join_from(labels, rulings, rulings.c.conversation_id == labels.c.conversation_id)
        .where(among(labels.c.conversation_id, ids))
        .where(labels.c.labeler == labeler, labels.c.labelled_at == at)
    )
    return connection.scalar(query)
