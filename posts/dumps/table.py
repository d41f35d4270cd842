"""A user's own posts as CSV, TSV or Parquet. Each row becomes a message in our own schema."""

from collections.abc import Callable, Iterator
from hashlib import blake2b

from msgspec import json, structs

from posts.dumps.dates import Dates
from posts.dumps.files import File
from posts.dumps.format import Entry, Format
from posts.dumps.ids import KnownIds, exact_id, refuse_rounded
from posts.dumps.rows import SUFFIXES, NoHeader, Row, rows
from posts.dumps.spellings import count, event_name, flag, folded, is_rumor
from posts.errors import RumorwatchError, Unreadable
from posts.neutral import Message

_FIELDS = {field.name: field.type for field in structs.fields(Message) if field.name != "text"}
_TIMES = [name for name in _FIELDS if name.endswith("_at")]
_BY_TYPE: dict[object, Callable[[str], object]] = {
    str | None: str,
    int | None: count,
    bool | None: flag,
}
_IDENTITY = ("text", "parent_id", "conversation_id", "created_at", "author_id", "author_handle")

Readers = dict[str, Callable[[str], object]]


class Table(Format):
    def claims(self, file: File) -> bool:
        return file.named or file.suffix in SUFFIXES

    def read(self, file: File) -> Iterator[Entry]:
        table = rows(file, "text")
        # Each verdict would be read as a reply to its own source.
        if table and "model_version" in table[0].cells and "id" not in table[0].cells:
            raise NoHeader(f"{file.origin} holds verdicts, not posts")
        ids = [row.get("id") for row in table]
        refuse_rounded(ids, file.origin)
        known = KnownIds(ids)
        readers: Readers = {
            "id": exact_id,
            "parent_id": known.restore,
            "conversation_id": known.restore,
            "author_id": exact_id,
            **{name: _BY_TYPE[kind] for name, kind in _FIELDS.items() if kind in _BY_TYPE},
            **{name: Dates(row.get(name) for row in table).read for name in _TIMES},
        }
        # An ambiguous cell refuses the whole table, so it has to be found before a row is sent.
        return iter([_entry(row, readers) for row in table])


def _entry(row: Row, readers: Readers) -> Entry:
    with row.blamed():
        try:
            payload = json.encode(_message(row, readers))
        except Unreadable as error:
            # An array is no message, so the stream rejects the row just as `load` does.
            return Entry(json.encode([*row.cells.values()]), origin=row.origin, fault=str(error))
        return Entry(
            payload, None, is_rumor(row.get("label")), event_name(row.get("event")), row.origin
        )


def _message(row: Row, readers: Readers) -> dict[str, object]:
    if row.fault:
        raise Unreadable(row.fault)
    text = row.cells.get("text", "")
    if not text and not row.get("id"):
        raise Unreadable("it has neither an id nor a text")
    first = folded(next(filter(None, row.cells.values())))
    if first in ("total", "totals", "sum", "grand total") and folded(text) in ("", first):
        raise Unreadable("it is a row of totals")
    if not text and " " in row.get("id"):
        raise Unreadable("it is a note, not a post")
    message: dict[str, object] = {"text": row.cells.get("text")}  # none, in a row that is cut off
    for name, read in readers.items():
        if name in row.cells and (cell := row.get(name)):
            try:
                message[name] = read(cell)
            except RumorwatchError as error:
                raise type(error)(f"in `{name}`, {error}") from None
    if "id" not in message:
        content = json.encode([message.get(name) for name in _IDENTITY])
        message["id"] = "row-" + blake2b(content, digest_size=12).hexdigest()
    return message
