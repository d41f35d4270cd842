"""Rows to a file, in the format that its name asks for. The file appears whole or not at all."""

import csv
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from msgspec import Struct, inspect, json, structs

from posts.dumps.spellings import guarded
from posts.errors import RumorwatchError

Chunks = Iterable[Sequence[Struct]]


def check_destination(path: Path) -> None:
    """So that a mistake in the name shows before the work, not after it."""
    if path.suffix.lower() not in _WRITERS:
        raise RumorwatchError(f"cannot tell the format of {path}: end it in {', '.join(_WRITERS)}")
    if path.is_dir():
        raise RumorwatchError(f"cannot write {path}: it is a folder")
    if not path.parent.is_dir():
        raise RumorwatchError(f"cannot write {path}: there is no folder {path.parent}")


def write(path: Path, kind: type[Struct], chunks: Chunks) -> None:
    check_destination(path)
    partial = path.with_name(f".{path.name}.partial")
    try:
        _WRITERS[path.suffix.lower()](partial, kind, chunks)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _write_jsonl(path: Path, kind: type[Struct], chunks: Chunks) -> None:
    with path.open("wb") as file:
        file.writelines(map(json.Encoder().encode_lines, chunks))


def _write_csv(path: Path, kind: type[Struct], chunks: Chunks) -> None:
    # The byte order mark is what makes Excel read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(kind.__struct_fields__)
        for chunk in chunks:
            writer.writerows(map(_cell, structs.astuple(row)) for row in chunk)


def _cell(value: object) -> object:
    if isinstance(value, str):
        return guarded(value)
    if isinstance(value, dict):
        return json.encode(value).decode()
    return value.isoformat() if isinstance(value, datetime) else value


def _write_parquet(path: Path, kind: type[Struct], chunks: Chunks) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {
        inspect.BoolType: pa.bool_(),
        inspect.IntType: pa.int64(),
        inspect.FloatType: pa.float64(),
        inspect.DateTimeType: pa.timestamp("us", "UTC"),
        inspect.DictType: pa.map_(pa.string(), pa.float64()),
    }

    def column_type(annotation: Any) -> Any:
        info = inspect.type_info(annotation)
        options = info.types if isinstance(info, inspect.UnionType) else [info]
        return next((types[type(it)] for it in options if type(it) in types), pa.string())

    schema = pa.schema((field.name, column_type(field.type)) for field in structs.fields(kind))
    with ParquetWriter(path, schema) as writer:
        for chunk in chunks:
            writer.write_table(pa.Table.from_pylist(list(map(structs.asdict, chunk)), schema))


_WRITERS: dict[str, Callable[[Path, type[Struct], Chunks], None]] = {
    ".jsonl": _write_jsonl,
    ".csv": _write_csv,
    ".parquet": _write_parquet,
}
