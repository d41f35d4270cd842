"""One row for each conversation: its lock, its age and its latest revision."""

from collections.abc import Collection

from sqlalchemy import Connection, func, update

from store.rows import among, inserting, write
from store.tables import conversations

_LOCK = inserting(conversations, ["id"]).on_conflict_do_update(
    index_elements=["id"], set_={"changed_at": func.now()}, where=among(conversations.c.id)
)
_ADVANCE = (
    update(conversations)
    .where(among(conversations.c.id))
    .values(revision=conversations.c.revision + 1, expired=False)
    .returning(conversations.c.id, conversations.c.revision)
)


def lock(connection: Connection, ids: Collection[str], changed: Collection[str] = ()) -> None:
    """Holds the conversations until the transaction ends. Those in `changed` become young again.

    Whoever changes a post takes this lock before reading its window, so the last to get it sees
    what all the others wrote.
    """
    if ids:
        write(connection, _LOCK, [{"id": id_} for id_ in sorted(ids)], ids=list(changed))


def advance(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    """Gives each its next revision."""
    return {row.id: row.revision for row in connection.execute(_ADVANCE, {"ids": list(ids)})}
