"""How probabilities moved: those of one conversation, and those that a label reached."""

from collections.abc import Collection

from msgspec import Struct
from sqlalchemy import Connection, func, select

from models.verdict import Cause
from store.rows import among, fetch
from store.tables import history, verdicts

NOTICEABLE = 0.01
_MOST_POINTS = 200
_MOST_MOVES = 5_000


class Point(Struct):
    revision: int
    probability: float
    replies: int
    cause: Cause


class Move(Struct):
    conversation_id: str
    text: str
    before: float
    after: float


def course(connection: Connection, conversation_id: str) -> list[Point]:
    """Oldest first. Of a long course, it is the latest part."""
    query = (
        select(*history.c[Point.__struct_fields__])
        .where(history.c.conversation_id == conversation_id, history.c.probability.is_not(None))
        .order_by(history.c.revision.desc())
        .limit(_MOST_POINTS)
    )
    return fetch(connection, query, Point)[::-1]


def moves(connection: Connection, labels_version: int, but: Collection[str]) -> list[Move]:
    """What the labels from that version on have moved, furthest first."""
    revised = (
        select(*history.c["conversation_id", "revision", "probability"])
        .where(history.c.cause == "label")
        .where(history.c.labels_version >= labels_version, ~among(history.c.conversation_id, but))
        .order_by(history.c.labels_version)
        .limit(_MOST_MOVES)
        .subquery()
    )
    id_ = revised.c.conversation_id
    before = (
        select(history.c.probability)
        .where(history.c.conversation_id == id_, history.c.revision < revised.c.revision)
        .order_by(history.c.revision.desc())
        .limit(1)
        .scalar_subquery()
    )
    query = (
        select(id_, func.left(verdicts.c.text, 200).label("text"))
        .add_columns(before.label("before"), revised.c.probability.label("after"))
        .join_from(revised, verdicts, verdicts.c.conversation_id == id_)
        .where(func.abs(revised.c.probability - before) >= NOTICEABLE)
        .order_by(revised.c.revision.desc())
    )
    first = {move.conversation_id: move for move in fetch(connection, query, Move)}
    return sorted(first.values(), key=lambda move: -abs(move.after - move.before))
