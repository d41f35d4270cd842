"""Tables as spreadsheets and pandas save them, read into rows of text under tidy column names."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import json

from posts.dumps import jsonl
from posts.dumps.files import File, failures_explained, walk
from posts.dumps.spellings import folded, is_missing, unguarded
from posts.errors import RumorwatchError
from posts.payload import explained, screened

SUFFIXES = (".csv", ".tsv", ".tab", ".parquet", ".pq")
HEADER_WITHIN = 20  # rows, to leave room for a title and export details above it

Column = str | tuple[str, ...]  # a name, or names of which any one will do

_SEPARATORS = ",\t;|"
_NO_SEPARATOR = "\x1f"

csv.field_size_limit(2**31 - 1)  # an oversized post is rejected alone, when it is decoded


class NoHeader(RumorwatchError):
    """Its columns are not those of the kind of table that is wanted."""


class Row(NamedTuple):
    cells: dict[str, str]  # stripped, by column name in snake_case
    origin: str
    fault: str | None = None

    def get(self, *columns: str) -> str:
        """The first of these cells that holds a value, or else the empty string."""
        cells = (self.cells.get(column, "") for column in columns)
        return next((cell for cell in cells if cell and not is_missing(cell)), "")

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts the row's place in front of any error that is raised inside."""
        try:
            yield
        except RumorwatchError as error:
            raise RumorwatchError(f"{self.origin}: {error}") from None


def read_table(path: Path | str, *required: Column) -> list[Row]:
    """The rows of a small CSV, TSV, JSON Lines or Parquet file, which must all be sound."""
    path = Path(path)
    if path.is_dir():
        raise RumorwatchError(f"{path} is a folder: name the table itself")
    with failures_explained(path):
        table = [row for file in walk(path) for row in rows(file, *required)]
    for row in table:
        if row.fault:
            raise RumorwatchError(f"{row.origin}: {row.fault}")
    return table


def rows(file: File, *required: Column) -> list[Row]:
    table: Iterable[Row]
    if file.suffix in (".parquet", ".pq") or file.head.startswith(b"PAR1"):
        table = _parquet(file, required)
    elif jsonl.is_json(file):
        table = _json(file, required)
    else:
        table = _separated(file, required)
    return [row for row in table if row.fault or any(row.cells.values())]


def _name(header: str) -> str:
    return re.sub(r"[\s.-]+", "_", folded(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", header)))


def _lacking(names: Iterable[str], required: Sequence[Column]) -> list[str]:
    present = set(names)
    choices = [(column,) if isinstance(column, str) else column for column in required]
    return [
        " or ".join(f"`{name}`" for name in any_of) for any_of in choices if not present & {*any_of}
    ]


def _check(file: File, names: Sequence[str], required: Sequence[Column]) -> None:
    if lacking := _lacking(names, required):
        found = ", ".join(filter(None, names))
        found = found[:100] if found.isprintable() else "not text"
        raise NoHeader(f"{file.origin} has no {lacking[0]} column (its columns: {found or 'none'})")
    for name in names:
        if names.count(name) > 1 and any(not _lacking([name], [column]) for column in required):
            raise RumorwatchError(f"{file.origin} has two columns named `{name}`: keep one")


def _tidy(cell: str) -> str:
    """With accents composed, however they were typed, and with no NUL for Postgres to refuse."""
    return unicodedata.normalize("NFC", cell).replace("\0", "\ufffd").strip()


def _cells(record: dict[str, Any]) -> dict[str, str]:
    def text(value: Any) -> str:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return ""
        return _tidy(value.decode(errors="replace") if isinstance(value, bytes) else str(value))

    return {name: text(value) for name, value in record.items()}


def _parquet(file: File, required: Sequence[Column]) -> Iterator[Row]:
    import pyarrow as pa  # slow to import, and most dumps do not need it
    import pyarrow.parquet as pq

    content = file.read()
    try:
        table = pq.ParquetFile(pa.BufferReader(content)).read()
        names = [_name(name) for name in table.column_names]
        _check(file, names, required)
        records = table.rename_columns(names).to_pylist()
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        cause = str(error).partition("\n")[0]
        raise RumorwatchError(f"{file.origin} is not a sound Parquet file: {cause}") from None
    for number, record in enumerate(records, 1):
        yield Row(_cells(record), f"{file.origin}, row {number}")


def _json(file: File, required: Sequence[Column]) -> list[Row]:
    table = []
    for value in jsonl.values(file):
        origin = value.origin
        if value.fault:
            raise RumorwatchError(f"{origin}: {value.fault}")
        with Row({}, origin).blamed(), explained():
            record = json.decode(screened(value.payload), type=dict[str, Any])
        table.append(Row(_cells({_name(key): value for key, value in record.items()}), origin))
    if table:
        _check(file, list(dict.fromkeys(name for row in table for name in row.cells)), required)
    return table


def _separated(file: File, required: Sequence[Column]) -> Iterator[Row]:
    text = file.text()
    if not text.strip():
        raise NoHeader(f"{file.origin} is empty")
    lines = io.StringIO(text).readlines()
    start, separator, names = _header(lines, required)
    _check(file, names, required)
    for number, cells in _records(file, lines, start + 1, separator, len(names)):
        if len(cells) == 1 and cells[0].startswith("```"):  # the end of a pasted code block
            continue
        fault = None
        if any(cell.strip() for cell in cells[len(names) :]):
            fault = f"it has more cells than the header: put quotes around text with {separator!r}"
        named = {name: _tidy(unguarded(cell)) for name, cell in zip(names, cells, strict=False)}
        yield Row(named, f"{file.origin}, line {number}", fault)


def _header(lines: list[str], required: Sequence[Column]) -> tuple[int, str, list[str]]:
    """The line and the separator that give the required names, or that come closest."""
    candidates = []
    for index, line in islice(enumerate(lines), HEADER_WITHIN):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [_name(cell) for cell in cells]
            # Where there is one column, no comma in it can be a separator.
            candidates.append((index, separator if len(names) > 1 else _NO_SEPARATOR, names))

    def rank(candidate: tuple[int, str, list[str]]) -> tuple[int, bool, int, int]:
        index, _, names = candidate
        return len(_lacking(names, required)), len(names) < 2, index, -len(names)

    return min(candidates, key=rank)


def _records(
    file: File, lines: list[str], start: int, separator: str, width: int
) -> list[tuple[int, list[str]]]:
    """Each record after the header, with the number of the line on which it begins."""
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    records, number = [], start + 1
    with suppress(csv.Error):
        for cells in reader:
            records.append((number, cells))
            number = start + reader.line_num + 1
    if separator == "\t" and len(records) < len(lines) - start:
        # Scripts write TSV with no quoting, so a quotation mark there is only a part of the text.
        plain = [(n, line.split("\t")) for n, line in enumerate(lines[start:], start + 1)]
        if all(len(cells) == width for _, cells in plain if "".join(cells).strip()):
            return plain
    if number <= len(lines):  # reading on would swallow the rows below into this cell
        raise RumorwatchError(
            f'{file.origin}, line {number}: a quoted cell does not end well; write " in it as ""'
        )
    return records
