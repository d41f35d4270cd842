"""The pass that brings recent verdicts up to date with a new model or new labels.

Its place is kept in one row, so workers share the pass and a crash does not lose it.
"""

from datetime import datetime, timedelta

from msgspec import Struct, structs
from sqlalchemy import Connection, func, select, tuple_, update

from models.verdict import Call
from store import labels, registry
from store.rows import fetch, upserting, write
from store.tables import conversations, rescoring, rulings, verdicts

RECENT = timedelta(hours=24)
CHUNK = 2_000


class Pass(Struct, frozen=True):
    generation: int
    labels_version: int
    rulings_version: int  # conversations ruled on after this version are still to be rescored
    finished: bool = False
    reached_at: datetime | None = None
    reached_id: str | None = None
    id: int = 1


class Standing(Struct, gc=False):
    """As much of a verdict as it takes to tell whether it is out of date."""

    conversation_id: str
    text: str
    probability: float | None
    model_probability: float | None
    label: Call
    model_version: str
    changed_at: datetime


def latest(connection: Connection, *, claim: bool = False) -> Pass | None:
    """With `claim`, it is `None` while another worker is at it."""
    query = select(rescoring).with_for_update(skip_locked=True) if claim else select(rescoring)
    return next(iter(fetch(connection, query, Pass)), None)


def is_behind(connection: Connection, last: Pass | None) -> bool:
    """Whether the model or the labels have changed since that pass began."""
    basis = registry.generation(connection), labels.version(connection)
    return last is None or (last.generation, last.labels_version) != basis


def is_settled(connection: Connection) -> bool:
    last = latest(connection)
    return last is not None and last.finished and not is_behind(connection, last)


def begin(connection: Connection) -> None:
    """Needs the exclusive lock: every verdict written after it rests on this basis or a later."""
    last = latest(connection)
    if is_behind(connection, last) and (last is None or last.finished):
        basis = registry.generation(connection), labels.version(connection)
        _save(connection, Pass(*basis, last.rulings_version if last else 0))


def ask_again(connection: Connection) -> None:
    connection.execute(update(rescoring).values(generation=0))


def newly_ruled(connection: Connection, current: Pass) -> list[str]:
    """Conversations of any age whose own label changed. The pass moves on past them."""
    version = rulings.c.version
    due = version > current.rulings_version, version <= current.labels_version
    soonest = select(version).where(*due).order_by(version).limit(CHUNK).subquery()
    upto = connection.scalar(select(func.max(soonest.c.version)))
    if upto is None:
        return []
    _save(connection, structs.replace(current, rulings_version=upto))
    return list(connection.scalars(select(rulings.c.conversation_id).where(*due, version <= upto)))


def next_recent(connection: Connection, current: Pass) -> list[Standing]:
    """The next recent verdicts, newest first. The pass moves on past them."""
    reached = (current.reached_at, current.reached_id) if current.reached_at else None
    found = older_than(connection, reached, within=RECENT)
    if len(found) < CHUNK:
        _save(connection, structs.replace(current, finished=True))
    else:
        at, id_ = found[-1].changed_at, found[-1].conversation_id
        _save(connection, structs.replace(current, reached_at=at, reached_id=id_))
    return found


def older_than(
    connection: Connection, reached: tuple[datetime, str | None] | None, within: timedelta | None
) -> list[Standing]:
    order = conversations.c.changed_at, conversations.c.id
    query = (
        select(*verdicts.c[Standing.__struct_fields__[:-1]], conversations.c.changed_at)
        .join_from(conversations, verdicts, verdicts.c.conversation_id == conversations.c.id)
        .order_by(*(column.desc() for column in order))
        .limit(CHUNK)
    )
    if reached:
        query = query.where(tuple_(*order) < reached)
    if within:
        query = query.where(conversations.c.changed_at > func.now() - within)
    found = fetch(connection, query, Standing)
    return sorted(found, key=lambda row: (row.changed_at, row.conversation_id), reverse=True)


def _save(connection: Connection, current: Pass) -> None:
    write(connection, upserting(rescoring, Pass.__struct_fields__), [current])
