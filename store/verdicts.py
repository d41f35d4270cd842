"""Current verdicts and their history. The caller holds the conversations' locks."""

from collections.abc import Collection, Sequence

from msgspec import structs
from sqlalchemy import Connection, delete, insert, select

from models.verdict import Cause, Verdict
from store import conversations
from store.rows import among, fetch, upserting, write
from store.tables import history, verdicts

_CURRENT = select(verdicts).where(among(verdicts.c.conversation_id))
_KEPT = history.c.keys()
_WRITTEN = upserting(verdicts, verdicts.c.keys()).returning(*verdicts.c[tuple(_KEPT)]).cte()
_WRITE = insert(history).from_select(_KEPT, select(_WRITTEN))


def current(connection: Connection, ids: Collection[str]) -> dict[str, Verdict]:
    return {it.conversation_id: it for it in fetch(connection, _CURRENT, Verdict, ids=list(ids))}


def latest(connection: Connection, limit: int | None) -> list[Verdict]:
    """The last to change, oldest first."""
    query = select(verdicts).order_by(verdicts.c.updated_at.desc()).limit(limit)
    return sorted(fetch(connection, query, Verdict), key=lambda verdict: verdict.updated_at)


def revise(connection: Connection, scored: Sequence[Verdict], cause: Cause) -> int:
    """Stores those that say something new as their conversations' next revisions."""
    before = current(connection, [verdict.conversation_id for verdict in scored])
    news = {
        verdict.conversation_id: verdict
        for verdict in scored
        if not verdict.repeats(before.get(verdict.conversation_id))
    }
    if not news:
        return 0
    revisions = conversations.advance(connection, news)
    rows = [
        structs.replace(
            verdict,
            revision=revisions[id_],
            previous_label=before[id_].label if id_ in before else None,
            cause=cause,
        )
        for id_, verdict in news.items()
    ]
    write(connection, _WRITE, rows)
    return len(rows)


def retract(connection: Connection, ids: Collection[str]) -> list[str]:
    """Removes verdicts and their history, as a revision that the topic gets as a null."""
    if not ids:
        return []
    connection.execute(delete(history).where(among(history.c.conversation_id, ids)))
    removal = delete(verdicts).where(among(verdicts.c.conversation_id, ids))
    removed = list(connection.scalars(removal.returning(verdicts.c.conversation_id)))
    conversations.advance(connection, removed)
    return removed
