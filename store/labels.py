"""The log of labels, and the ruling that they add up to for each conversation.

Each change to a ruling, or to the source that it is about, gets the next `version`. A live learner
that has applied one version needs only the rulings above it.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection, bindparam, delete, func, select, update

from models.live import Example
from models.verdict import Verdict
from posts.label import Class, Label, Ruling, settle, standing
from store import conversations, posts, verdicts
from store.rows import among, fetch, inserting, upserting, write
from store.tables import labels, rulings


class _Row(Struct):
    conversation_id: str
    label: Class | None
    labelled_at: datetime | None
    version: int

    @property
    def ruling(self) -> Ruling | None:
        return Ruling(self.label, self.labelled_at) if self.label and self.labelled_at else None


_ROWS = select(*rulings.c[_Row.__struct_fields__])
_SINCE = _ROWS.where(rulings.c.version > bindparam("since"))
_RULED = select(rulings.c.conversation_id).where(among(rulings.c.conversation_id))
ALL = select(*labels.c[Label.__struct_fields__])


def add(
    connection: Connection, arrivals: Sequence[Label], trained_on: Callable[[Verdict], bool]
) -> dict[str, str]:
    """Logs the labels. Returns the ids whose labels were dropped, each with the reason."""
    ids = {label.conversation_id for label in arrivals}
    conversations.lock(connection, ids)
    dropped = dict.fromkeys(posts.not_sources(connection, ids), "not a source post")
    dropped |= dict.fromkeys(posts.deleted(connection, ids), "deleted post")
    logged = set(fetch(connection, ALL.where(among(labels.c.conversation_id, ids)), Label))
    new = [
        label
        for label in dict.fromkeys(arrivals)
        if label not in logged and label.conversation_id not in dropped
    ]
    if new:
        write(connection, inserting(labels, Label.__struct_fields__), new)
        changed = {label.conversation_id for label in new}
        _rule(connection, changed, settle([*logged, *new]), trained_on)
    return dropped


def note_changed_sources(connection: Connection, ids: Collection[str]) -> None:
    """Has the live learner read these sources again. A deleted one takes its labels with it."""
    if not ids or not (labelled := connection.scalars(_RULED, {"ids": list(ids)}).all()):
        return
    gone = posts.deleted(connection, labelled)
    connection.execute(delete(labels).where(among(labels.c.conversation_id, gone)))
    blank = {column: None for column in rulings.c if column.nullable}
    connection.execute(update(rulings).where(among(rulings.c.conversation_id, gone)).values(blank))
    changed = update(rulings).where(among(rulings.c.conversation_id, labelled))
    connection.execute(changed.values(version=_next_version(connection)))


def version(connection: Connection) -> int:
    return connection.scalar(select(func.max(rulings.c.version))) or 0


def changes(connection: Connection, since: int) -> tuple[dict[str, Example | None], int]:
    """The examples that changed after that version, and the version that they lead up to."""
    rows = fetch(connection, _SINCE, _Row, since=since)
    if not rows:
        return {}, since
    sources = posts.sources(connection, [row.conversation_id for row in rows])
    examples = {
        row.conversation_id: Example(sources.get(row.conversation_id), row.ruling)
        if row.ruling
        else None
        for row in rows
    }
    return examples, max(row.version for row in rows)


def newest_rulings(connection: Connection, limit: int) -> dict[str, Ruling]:
    query = _ROWS.where(rulings.c.label.is_not(None)).order_by(rulings.c.labelled_at.desc())
    rows = fetch(connection, query.limit(limit), _Row)
    return {row.conversation_id: row.ruling for row in rows if row.ruling}


def standing_of(connection: Connection, labeler: str) -> list[Label]:
    logged = fetch(connection, ALL.where(labels.c.labeler == labeler), Label)
    return [label for label in standing(logged) if label.label]


def _rule(
    connection: Connection,
    ids: Collection[str],
    settled: dict[str, Ruling],
    trained_on: Callable[[Verdict], bool],
) -> None:
    first_labelled = set(ids) - set(connection.scalars(_RULED, {"ids": list(ids)}))
    # Live accuracy needs the verdict as it stood before any label could move it.
    priors = [
        {
            "conversation_id": id_,
            "version": 0,
            "prior_label": verdict.label,
            "prior_probability": verdict.probability,
            "prior_model_version": verdict.model_version,
            "trained_on": trained_on(verdict),
        }
        for id_, verdict in verdicts.current(connection, first_labelled).items()
    ]
    if priors:
        write(connection, inserting(rulings, list(priors[0])), priors)
    next_version = _next_version(connection)
    rows = [
        _Row(id_, ruling.label, ruling.labelled_at, next_version)
        if (ruling := settled.get(id_))
        else _Row(id_, None, None, next_version)
        for id_ in ids
    ]
    write(connection, upserting(rulings, _Row.__struct_fields__), rows)


def _next_version(connection: Connection) -> int:
    # Held until commit, so that versions become visible in order and a reader skips none.
    connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(func.current_schema()), 1)))
    return version(connection) + 1
