"""The review queue: verdicts, filtered and sorted as a reviewer asks."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Annotated, Literal

from msgspec import Meta, Struct
from sqlalchemy import ColumnElement, Connection, exists, func, select, true

from models.verdict import Call
from posts.label import Class
from store.rows import Query, among, fetch
from store.tables import conversations, rulings, spot_checks, spread, verdicts

PAGE = 100
_OPENING = 1_000  # characters; a page has no room for more
_PLATFORMS_AMONG = 1_000

_Words = Annotated[str, Meta(max_length=200)]


class View(Struct, frozen=True, omit_defaults=True):
    q: _Words = ""
    platform: _Words = ""
    status: Literal["open", "flagged", "unscored", "labelled", "all"] = "open"
    period: Literal["hour", "day", "week", "all"] = "day"
    sort: Literal["probability", "spread", "time"] = "probability"
    page: Annotated[int, Meta(ge=1, le=10_000)] = 1


class Entry(Struct, frozen=True):
    conversation_id: str
    probability: float | None
    label: Call
    reviewer_label: Class | None
    total_replies: int
    reposts: int
    spot_check: bool
    author: str | None
    platform: str | None
    created_at: datetime | None
    text: str


# Not a test for null on an outer join: the planner takes that to be rare, and skips the indexes.
LABELLED = (
    exists()
    .where(rulings.c.conversation_id == verdicts.c.conversation_id, rulings.c.label.is_not(None))
    .correlate(verdicts)
)
_STATUSES: dict[str, ColumnElement[bool]] = {
    "open": ~LABELLED,
    "flagged": ~LABELLED & (verdicts.c.label == "rumor"),
    "unscored": ~LABELLED & verdicts.c.probability.is_(None),
    "labelled": LABELLED,
    "all": true(),
}
_PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
# Each is the order of an index.
_ORDERS = {
    "probability": verdicts.c.probability.desc().nulls_last(),
    "spread": spread.c.heat.desc(),
    "time": conversations.c.changed_at.desc(),
}


def page(connection: Connection, view: View) -> list[Entry]:
    query = _matching(_entries(_OPENING), view)
    return fetch(connection, query.offset((view.page - 1) * PAGE).limit(PAGE), Entry)


def every_page(view: View) -> Query:
    """With each text in full."""
    return _matching(_entries(), view)


def entries(connection: Connection, ids: Collection[str]) -> list[Entry]:
    """Those that still have a verdict."""
    query = _entries(_OPENING).where(among(verdicts.c.conversation_id, ids))
    return fetch(connection, query.order_by(verdicts.c.conversation_id), Entry)


def platforms(connection: Connection) -> list[str]:
    """Those of the latest conversations."""
    latest = latest_conversations(_PLATFORMS_AMONG).subquery()
    query = select(verdicts.c.platform).join(latest, latest.c.id == verdicts.c.conversation_id)
    return sorted(filter(None, connection.scalars(query.distinct())))


def latest_conversations(count: int) -> Query:
    return select(*conversations.c["id", "changed_at"]).order_by(_ORDERS["time"]).limit(count)


def _entries(characters: int | None = None) -> Query:
    id_ = verdicts.c.conversation_id
    return (
        select(
            *verdicts.c["conversation_id", "probability", "label", "author", "platform"],
            verdicts.c.created_at,
            rulings.c.label.label("reviewer_label"),
            spread.c.replies.label("total_replies"),
            spread.c.reposts,
            spot_checks.c.conversation_id.is_not(None).label("spot_check"),
            func.left(verdicts.c.text, characters).label("text") if characters else verdicts.c.text,
        )
        .join_from(verdicts, spread, spread.c.conversation_id == id_)
        .outerjoin(rulings, rulings.c.conversation_id == id_)
        .outerjoin(spot_checks, spot_checks.c.conversation_id == id_)
    )


def _matching(query: Query, view: View) -> Query:
    query = query.join(conversations, conversations.c.id == verdicts.c.conversation_id)
    if period := _PERIODS.get(view.period):
        query = query.where(conversations.c.changed_at > func.now() - period)
    if view.platform:
        query = query.where(verdicts.c.platform == view.platform)
    for word in view.q.split():
        query = query.where(
            verdicts.c.author.icontains(word[1:], autoescape=True)
            if word.startswith("@")
            else verdicts.c.text.icontains(word, autoescape=True)
        )
    all_tie = (view.status, view.sort) == ("unscored", "probability")
    order = _ORDERS["time" if all_tie else view.sort]
    # Left to Postgres, ties fall differently on each page, so some posts would be on none.
    return query.where(_STATUSES[view.status]).order_by(order, conversations.c.id.desc())
