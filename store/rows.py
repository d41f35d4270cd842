"""Rows in bulk. They cross the wire as one JSON array, which spares Python any work per field."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeVar

from msgspec import json
from sqlalchemy import (
    ColumnElement,
    Connection,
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


def among(column: ColumnElement[Any], values: Iterable[str]) -> ColumnElement[bool]:
    """Like IN, but with one parameter however many values there are."""
    return column == any_(bindparam(None, list(values), type_=ARRAY(Text)))


def inserting(table: Table, columns: Sequence[str], rows: Sequence[object]) -> Insert:
    """Inserts those fields of structs or dicts, in the order given."""
    given = func.json_populate_recordset(
        literal_column(f"NULL::{table.name}"), json.encode(rows).decode()
    ).table_valued(*columns)
    return insert(table).from_select(list(columns), select(given))


def upserting(
    table: Table,
    columns: Sequence[str],
    rows: Sequence[object],
    where: ColumnElement[bool] | None = None,
) -> Insert:
    statement = inserting(table, columns, rows)
    keys = table.primary_key.columns
    updates = {name: statement.excluded[name] for name in columns if name not in keys}
    return statement.on_conflict_do_update(index_elements=keys, set_=updates, where=where)


def fetch(connection: Connection, query: Query, kind: type[Row]) -> list[Row]:
    found = query.subquery("found")
    array = connection.scalar(select(cast(func.json_agg(found.table_valued()), Text)))
    return _decode(array, kind) if array else []


def scan(connection: Connection, query: Query, kind: type[Row]) -> Iterator[list[Row]]:
    """Like `fetch`, a chunk at a time, for results that may not fit in memory."""
    found = query.subquery("found")
    each = select(cast(func.row_to_json(found.table_valued()), Text))
    for chunk in connection.scalars(each.execution_options(yield_per=_CHUNK)).partitions():
        yield _decode(f"[{','.join(chunk)}]", kind)


def _decode(array: str, kind: type[Row]) -> list[Row]:
    return json.decode(array, type=list[kind])  # type: ignore[valid-type]
