"""JSON Lines, and JSON files that hold one message or an array of them."""

from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain

from msgspec import DecodeError, Raw, json

from posts.dumps.files import File
from posts.dumps.format import Entry, Format
from posts.dumps.spellings import event_name, is_rumor
from posts.errors import RumorwatchError, Unreadable
from posts.payload import screened

SUFFIXES = (".json", ".jsonl", ".ndjson")

_array_or_object = json.Decoder(list[Raw] | dict[str, Raw]).decode
_object = json.Decoder(dict[str, Raw]).decode


class Json(Format):
    def claims(self, file: File) -> bool:
        return is_json(file)

    def read(self, file: File) -> Iterator[Entry]:
        origin = file.origin
        try:
            for origin, payload in values(file):
                yield _entry(payload, origin)
        except EOFError:  # a collector that is killed leaves its gzip file unfinished
            yield Entry(b"", origin=f"after {origin}", fault="the compressed file is cut off")


def is_json(file: File) -> bool:
    if file.named and file.suffix not in (*SUFFIXES, ".csv", ".tsv"):
        return file.head.removeprefix(BOM_UTF8).lstrip().startswith((b"{", b"["))
    return file.suffix in SUFFIXES


def values(file: File) -> Iterator[tuple[str, bytes]]:
    """Each JSON value and its origin. Content decides, for many a `.json` file holds lines."""
    with file.open() as stream:
        lines = _lines(stream)
        first = next(lines, None)
        if first is None:
            return
        numbered: Iterable[tuple[int, bytes]] = chain([first], lines)
        if first[1].startswith((b"{", b"[")) and not _is_whole(first[1]):
            numbered = list(numbered)
            if (items := _document(file, [line for _, line in numbered])) is not None:
                yield from items
                return
        for number, line in numbered:
            yield f"{file.origin}, line {number}", line


def _lines(stream: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(chain.from_iterable(map(bytes.splitlines, stream)), 1):
        if line := line.removeprefix(BOM_UTF8).strip():
            yield number, line


def _is_whole(line: bytes) -> bool:
    return line.startswith(b"{") and line.endswith(b"}")


def _document(file: File, lines: list[bytes]) -> list[tuple[str, bytes]] | None:
    """The values in one JSON text, or `None` for JSON Lines whose first line is bad."""
    text = b"\n".join(lines)
    try:
        document = _array_or_object(text)
    except (DecodeError, RecursionError, UnicodeDecodeError):
        return None if any(map(_is_whole, lines)) else [(file.origin, text)]
    if isinstance(document, dict):
        return [(file.origin, text)]
    return [(f"{file.origin}, item {n}", bytes(item)) for n, item in enumerate(document, 1)]


def _entry(payload: bytes, origin: str) -> Entry:
    label = event = None
    if b'"label"' in payload or b'"event"' in payload:
        with suppress(Unreadable, DecodeError, UnicodeDecodeError):  # decoding will reject it
            fields = _object(screened(payload))
            if "text" in fields:  # other platforms use these names for other things
                label, event = (json.decode(fields.get(key, b"null")) for key in ("label", "event"))
    try:
        rumor = None if label is None else is_rumor(str(label))
    except RumorwatchError as error:
        raise RumorwatchError(f"{origin}: {error}") from None
    name = event_name(str(event)) if isinstance(event, str | int) else None
    return Entry(payload, None, rumor, name, origin)
