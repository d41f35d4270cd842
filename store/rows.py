"""Rows in bulk. They cross the wire as one JSON array, which spares Python any work per field.

Building a statement costs more than running it on a small batch, so those that run for every batch
are built once, with named parameters.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, TypeVar

from msgspec import json
from sqlalchemy import (
    ColumnElement,
    Connection,
    CursorResult,
    Executable,
    Select,
    Table,
    Text,
    any_,
    bindparam,
    cast,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects.postgresql import ARRAY, Insert, insert

Row = TypeVar("Row")
Query = Select[*tuple[Any, ...]]
_CHUNK = 5_000


def among(column: ColumnElement[Any], values: Iterable[str] | None = None) -> ColumnElement[bool]:
    """Like IN, but with one parameter however many values there are. By default it is `ids`."""
    kind = ARRAY(Text)
    given = bindparam("ids", type_=kind) if values is None else bindparam(None, list(values), kind)
    return column == any_(given)


def inserting(table: Table, columns: Sequence[str]) -> Insert:
    """A statement for `write`, which inserts those fields of its rows in the order given."""
    given = func.json_populate_recordset(literal_column(f"NULL::{table.name}"), bindparam("rows"))
    return insert(table).from_select(list(columns), select(given.table_valued(*columns)))


def upserting(
    table: Table, columns: Sequence[str], where: ColumnElement[bool] | None = None
) -> Insert:
    statement = inserting(table, columns)
    keys = table.primary_key.columns
    updates = {name: statement.excluded[name] for name in columns if name not in keys}
    return statement.on_conflict_do_update(index_elements=keys, set_=updates, where=where)


def write(
    connection: Connection, statement: Executable, rows: Sequence[object], **parameters: object
) -> CursorResult[*tuple[Any, ...]]:
    """The rows are structs or dicts."""
    return connection.execute(statement, {"rows": json.encode(rows).decode(), **parameters})


def fetch(connection: Connection, query: Query, kind: type[Row], **parameters: object) -> list[Row]:
    array = connection.scalar(_as_array(query), parameters)
    return _decode(array, kind) if array else []


@lru_cache(maxsize=64)
def _as_array(query: Query) -> Query:
    return select(cast(func.json_agg(query.subquery("found").table_valued()), Text))


def scan(connection: Connection, query: Query, kind: type[Row]) -> Iterator[list[Row]]:
    """Like `fetch`, a chunk at a time, for results that may not fit in memory."""
    found = query.subquery("found")
    each = select(cast(func.row_to_json(found.table_valued()), Text))
    for chunk in connection.scalars(each.execution_options(yield_per=_CHUNK)).partitions():
        yield _decode(f"[{','.join(chunk)}]", kind)


def _decode(array: str, kind: type[Row]) -> list[Row]:
    return json.decode(array, type=list[kind])  # type: ignore[valid-type]
