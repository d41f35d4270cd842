"""What a live connector remembers: where it got to, and which ids its watch has let through."""

from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import Connection, extract, func, select

from store.rows import among, inserting, upserting, write
from store.tables import cursors, watched


def cursor(connection: Connection, feed: str) -> str | None:
    position: str | None = connection.scalar(
        select(cursors.c.position).where(cursors.c.feed == feed)
    )
    return position


def save_cursor(connection: Connection, feed: str, position: str) -> None:
    row = {"feed": feed, "position": position, "saved_at": "now"}
    write(connection, upserting(cursors, list(row)), [row])


def known(connection: Connection, feed: str, ids: Collection[str]) -> set[str]:
    query = select(watched.c.id).where(watched.c.feed == feed, among(watched.c.id, ids))
    return set(connection.scalars(query)) if ids else set()


def remember(connection: Connection, feed: str, ids: Collection[str]) -> None:
    if rows := [{"feed": feed, "id": id_} for id_ in sorted(ids)]:
        write(connection, inserting(watched, ["feed", "id"]).on_conflict_do_nothing(), rows)


def newest(connection: Connection, feed: str, within: timedelta, limit: int) -> dict[str, float]:
    """The ids most recently remembered, with their ages in seconds."""
    query = (
        select(watched.c.id, extract("epoch", func.now() - watched.c.seen_at))
        .where(watched.c.feed == feed, watched.c.seen_at > func.now() - within)
        .order_by(watched.c.seen_at.desc())
        .limit(limit)
    )
    return {id_: float(age) for id_, age in connection.execute(query)}
