"""A random sample of all conversations, on which accuracy can be measured without bias.

A draw looks at neither verdicts nor labels, and only a few wait for a label at a time. So the
labelled part of the sample is all of it but those few, however reviewers choose their other work.
"""

from sqlalchemy import Connection, exists, func, select
from sqlalchemy.dialects.postgresql import insert

from store.queue import LABELLED, latest_conversations
from store.tables import spot_checks, verdicts

WAITING = 5
ONE_IN = 20  # the most that are ever drawn
_POOL = 5_000

_id = spot_checks.c.conversation_id
_WAITING = select(_id).join(verdicts, verdicts.c.conversation_id == _id).where(~LABELLED)


def waiting(connection: Connection) -> list[str]:
    """Those that have no label yet. It draws more if there are too few."""
    ids = list(connection.scalars(_WAITING))
    if len(ids) < WAITING and _draw(connection, WAITING - len(ids)):
        return list(connection.scalars(_WAITING))
    return ids


def _draw(connection: Connection, count: int) -> bool:
    pool = latest_conversations(_POOL).subquery()
    drawn = (
        select(pool.c.id)
        .where(func.hashtext(pool.c.id) % ONE_IN == 0, ~exists().where(_id == pool.c.id))
        .where(exists().where(verdicts.c.conversation_id == pool.c.id))
        .order_by(func.random())
        .limit(count)
    )
    statement = insert(spot_checks).from_select([_id], drawn).on_conflict_do_nothing()
    return bool(connection.scalars(statement.returning(_id)).all())
