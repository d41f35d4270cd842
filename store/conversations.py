"""One row for each conversation: its lock, its age and its latest revision."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, func, select

from store.rows import among, inserting, upserting
from store.tables import conversations


def lock(connection: Connection, ids: Collection[str], changed: Collection[str] = ()) -> None:
    """Holds the conversations until the transaction ends. Those in `changed` become young again.

    Whoever changes a post takes this lock before reading its window, so the last to get it sees
    what all the others wrote.
    """
    if not ids:
        return
    statement = inserting(conversations, ["id"], [{"id": id_} for id_ in sorted(ids)])
    connection.execute(
        statement.on_conflict_do_update(
            index_elements=["id"],
            set_={"changed_at": func.now()},
            where=among(conversations.c.id, changed),
        )
    )


def revisions(connection: Connection, ids: Collection[str]) -> dict[str, int]:
    query = select(conversations.c.id, conversations.c.revision)
    return {
        row.id: row.revision
        for row in connection.execute(query.where(among(conversations.c.id, ids)))
    }


def set_revisions(connection: Connection, revisions: Mapping[str, int]) -> None:
    rows = [{"id": id_, "revision": n, "expired": False} for id_, n in revisions.items()]
    connection.execute(upserting(conversations, ["id", "revision", "expired"], rows))
