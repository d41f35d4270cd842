"""What the retraining job decided, and why."""

from msgspec import Struct
from sqlalchemy import Connection, select

from store.rows import fetch, inserting, write
from store.tables import retrainings


class Retraining(Struct):
    model_version: str  # the model that the candidate had to beat
    labels_version: int
    base: str | None
    candidate_version: str | None
    promoted: bool
    reason: str
    figures: dict[str, float | None]


_ALL = select(*retrainings.c[Retraining.__struct_fields__])


def record(connection: Connection, retraining: Retraining) -> None:
    write(connection, inserting(retrainings, Retraining.__struct_fields__), [retraining])


def already_tried(
    connection: Connection, model_version: str, labels_version: int, base: str | None
) -> bool:
    query = _ALL.where(
        (retrainings.c.model_version == model_version)
        | (retrainings.c.candidate_version == model_version),
        retrainings.c.labels_version == labels_version,
        retrainings.c.base.is_not_distinct_from(base),
    )
    return connection.execute(query.limit(1)).first() is not None


def promoted(connection: Connection) -> list[Retraining]:
    return fetch(connection, _ALL.where(retrainings.c.promoted), Retraining)
