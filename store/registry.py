"""The registry: model files, and the stack of promotions whose top is the current model."""

from datetime import datetime

from msgspec import Struct
from sqlalchemy import Connection, func, select, update
from sqlalchemy.dialects.postgresql import insert

from models import file
from models.model import Model
from posts.errors import RumorwatchError
from store.database import Database
from store.rows import fetch
from store.tables import models, promotions

_STANDING = select(promotions).where(promotions.c.rolled_back_at.is_(None))
_NEWEST_FIRST = _STANDING.order_by(promotions.c.id.desc())
_CURRENT = _NEWEST_FIRST.limit(1)


class Entry(Struct):
    version: str
    origin: str
    added_at: datetime
    current: bool


def seed(database: Database, first: Model | None = None) -> None:
    """Makes the shipped model, or `first`, current, unless some model already is."""
    with database.transaction() as connection:
        if connection.execute(_STANDING.limit(1)).first():
            return
    model = first or file.load()
    with database.transaction("exclusive") as connection:
        if not connection.execute(_STANDING.limit(1)).first():
            add(connection, model, "given" if first else "shipped")
            connection.execute(insert(promotions).values(version=model.version))


def current_version(connection: Connection) -> str:
    version: str = connection.execute(_CURRENT).one().version
    return version


def generation(connection: Connection) -> int:
    """It rises with each promotion and each rollback, even one that restores an earlier model."""
    changes = func.count() + func.count(promotions.c.rolled_back_at)
    return connection.scalar(select(changes).select_from(promotions)) or 0


def load(connection: Connection, version: str) -> Model:
    data = connection.scalar(select(models.c.file).where(models.c.version == version))
    if data is None:
        raise _unknown(version)
    return file.from_bytes(data)


def entries(connection: Connection) -> list[Entry]:
    is_current = (models.c.version == current_version(connection)).label("current")
    query = select(models.c.version, models.c.origin, models.c.added_at, is_current)
    return sorted(fetch(connection, query, Entry), key=lambda entry: entry.added_at)


def add(connection: Connection, model: Model, origin: str) -> None:
    statement = insert(models).values(
        version=model.version, origin=origin, file=file.to_bytes(model)
    )
    connection.execute(statement.on_conflict_do_nothing())


def promote(connection: Connection, version: str) -> None:
    """Needs the exclusive lock, as does `roll_back`."""
    if not connection.scalar(select(models.c.version).where(models.c.version == version)):
        raise _unknown(version)
    if version != current_version(connection):
        connection.execute(insert(promotions).values(version=version))


def roll_back(connection: Connection) -> str:
    """Undoes the latest promotion that still stands. Returns the version that is current now."""
    latest, *earlier = connection.execute(_NEWEST_FIRST.limit(2))
    if not earlier:
        raise RumorwatchError(f"{latest.version} is the first model: there is none to go back to")
    undone = update(promotions).where(promotions.c.id == latest.id)
    connection.execute(undone.values(rolled_back_at=func.now()))
    return current_version(connection)


def _unknown(version: str) -> RumorwatchError:
    return RumorwatchError(f"the registry has no model {version}: see `rumorwatch models list`")
