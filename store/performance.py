"""How the models have done, and what another threshold would do."""

from datetime import datetime, timedelta

from msgspec import Struct
from sqlalchemy import Connection, column, func, select, table

from store.queue import latest_conversations
from store.rows import fetch
from store.tables import promotions, retrainings, rulings, spot_checks, verdicts

_HOUR = timedelta(hours=1)
_MOST_RECENT = 10_000
_MOST_OUTCOMES = 20_000
_live = table("live_accuracy", *map(column, ("hour", "labelled", "caught", "cleared")))


class Hour(Struct):
    hour: datetime
    labelled: int
    right: int


class Outcome(Struct, gc=False):
    """A verdict as it stood before its first label, and what reviewers then ruled."""

    probability: float
    flagged: bool
    rumor: bool
    spot_check: bool


class Scored(Struct, gc=False):
    probability: float | None
    flagged: bool


class Traffic(Struct):
    verdicts: list[Scored]
    hours: float  # that they span: one, unless there were too many to read


class Decision(Struct):
    decided_at: datetime
    candidate_version: str | None
    promoted: bool
    reason: str


def accuracy_by_hour(connection: Connection, hours: int) -> list[Hour]:
    """The latest hours in which anything was labelled, oldest first."""
    right = func.sum(_live.c.caught + _live.c.cleared)
    query = select(_live.c.hour, func.sum(_live.c.labelled).label("labelled"), right.label("right"))
    query = query.group_by(_live.c.hour).order_by(_live.c.hour.desc()).limit(hours)
    return fetch(connection, query, Hour)[::-1]


def outcomes(connection: Connection) -> list[Outcome]:
    """The latest, leaving out the posts that their model was trained on."""
    query = (
        select(
            rulings.c.prior_probability.label("probability"),
            (rulings.c.prior_label == "rumor").label("flagged"),
            (rulings.c.label == "rumor").label("rumor"),
            spot_checks.c.conversation_id.is_not(None).label("spot_check"),
        )
        .outerjoin(spot_checks, spot_checks.c.conversation_id == rulings.c.conversation_id)
        .where(rulings.c.label.is_not(None), rulings.c.prior_probability.is_not(None))
        .where(~rulings.c.trained_on)
        .order_by(rulings.c.version.desc())
        .limit(_MOST_OUTCOMES)
    )
    return fetch(connection, query, Outcome)


def traffic(connection: Connection) -> Traffic:
    """The conversations that began or grew in the stream's last hour, whenever that was."""
    latest = latest_conversations(_MOST_RECENT).cte()
    began = select(func.max(latest.c.changed_at) - _HOUR).scalar_subquery()
    recent = select(latest).where(latest.c.changed_at > began).cte()
    query = select(verdicts.c.probability, (verdicts.c.label == "rumor").label("flagged"))
    query = query.join_from(recent, verdicts, verdicts.c.conversation_id == recent.c.id)
    count, span = connection.execute(
        select(func.count(), func.max(recent.c.changed_at) - func.min(recent.c.changed_at))
    ).one()
    hours = max(span, timedelta(seconds=1)) / _HOUR if count == _MOST_RECENT else 1
    return Traffic(fetch(connection, query, Scored), hours)


def standing_promotions(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(promotions.c.rolled_back_at.is_(None))) or 0


def decisions(connection: Connection, count: int) -> list[Decision]:
    """The gate's latest, newest first."""
    query = select(*retrainings.c[Decision.__struct_fields__]).order_by(retrainings.c.id.desc())
    return fetch(connection, query.limit(count), Decision)
