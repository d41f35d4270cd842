"""Authors who asked to be forgotten. Only a hash of each one's id is kept."""

from collections.abc import Collection, Iterable
from hashlib import sha256

from sqlalchemy import Connection, delete, exists, func, select

from posts.record import Record
from store.rows import among, inserting, write
from store.tables import forgotten_authors, posts, watched

_ANY = select(exists().select_from(forgotten_authors))


def block(connection: Connection, author_ids: Collection[str]) -> None:
    """Needs the exclusive lock. After it, no worker can store another post of theirs."""
    rows = [{"id_hash": _hash(author_id)} for author_id in author_ids]
    statement = inserting(forgotten_authors, ["id_hash"]).on_conflict_do_nothing()
    write(connection, statement, rows)
    connection.execute(delete(watched).where(among(watched.c.id, author_ids)))


def blocked(connection: Connection, records: Iterable[Record]) -> list[str]:
    """The ids of those posts that a forgotten author wrote."""
    if not connection.scalar(_ANY):
        return []
    hashes = {record.id: _hash(author) for record in records if (author := record.author_id)}
    column = forgotten_authors.c.id_hash
    found = set(connection.scalars(select(column).where(among(column, set(hashes.values())))))
    return [id_ for id_, id_hash in hashes.items() if id_hash in found]


def post_ids(connection: Connection, author_ids: Iterable[str]) -> list[str]:
    return list(connection.scalars(select(posts.c.id).where(among(posts.c.author_id, author_ids))))


def ids_of_handle(connection: Connection, handle: str) -> list[str]:
    stored = func.lower(func.ltrim(posts.c.content["author"]["handle"].as_string(), "@"))
    query = select(posts.c.author_id).where(stored == func.lower(handle.lstrip("@")))
    return list(connection.scalars(query.distinct()))


def _hash(author_id: str) -> str:
    return sha256(author_id.encode()).hexdigest()
