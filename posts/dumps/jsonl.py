"""JSON Lines, and JSON files that hold one message or an array of them."""

import re
from codecs import BOM_UTF8, BOM_UTF16_LE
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

# Python writes a missing number as NaN, which is not JSON. Strings are matched to be stepped over.
_NAN = re.compile(rb'("(?:[^"\\]|\\.)*+"?)|\bNaN\b')

_array = json.Decoder(list[Raw]).decode
_object = json.Decoder(dict[str, Raw]).decode
_objects = json.Decoder(Raw).decode_lines  # one after another, each over any number of lines

Line = tuple[int, bytes]


class Json(Format):
    def claims(self, file: File) -> bool:
        return is_json(file)

    def read(self, file: File) -> Iterator[Entry]:
        origin = file.origin
        try:
            for entry in values(file):
                origin = entry.origin
                yield _labelled(entry)
        except EOFError:  # a collector that is killed leaves its gzip file unfinished
            yield Entry(b"", origin=f"after {origin}", fault="the compressed file is cut off")


def is_json(file: File) -> bool:
    if file.named and file.suffix not in (*SUFFIXES, ".csv", ".tsv"):
        return file.head.removeprefix(BOM_UTF8).lstrip().startswith((b"{", b"["))
    return file.suffix in SUFFIXES


def values(file: File) -> Iterator[Entry]:
    """Each JSON value. Content decides, for many a `.json` file holds lines."""
    with file.open() as stream:
        lines = _lines(stream)
        if (first := next(lines, None)) is None:
            return
        if first[1].startswith(BOM_UTF16_LE):  # as PowerShell's `>` writes it
            raise file.not_utf8()
        if first[1].startswith((b"{", b"[")) and not _is_whole(first[1]):
            yield from _document(file, [first, *lines])
        else:
            yield from _by_line(file, chain([first], lines))


def _lines(stream: Iterable[bytes]) -> Iterator[Line]:
    for number, line in enumerate(chain.from_iterable(map(bytes.splitlines, stream)), 1):
        if b"NaN" in line:
            line = _NAN.sub(lambda match: match[1] or b"null", line)
        if line := line.removeprefix(BOM_UTF8).strip():
            yield number, line


def _by_line(file: File, lines: Iterable[Line]) -> Iterator[Entry]:
    return (Entry(line, origin=f"{file.origin}, line {number}") for number, line in lines)


def _is_whole(line: bytes) -> bool:
    return line.startswith(b"{") and line.endswith(b"}")


def _document(file: File, lines: list[Line]) -> Iterable[Entry]:
    text = b"\n".join(line for _, line in lines)
    try:
        document = _array(text) if text.startswith(b"[") else _objects(text)
    except (DecodeError, RecursionError, UnicodeDecodeError) as error:
        # JSON Lines with a bad first line, or a damaged array with an item on each line.
        items = [(n, line.removesuffix(b",")) for n, line in lines if line not in (b"[", b"]")]
        if any(_is_whole(line) for _, line in items):
            return _by_line(file, items)
        return [Entry(text, origin=file.origin, fault=f"it is not JSON: {error}")]
    if text.startswith(b"{") and len(document) == 1:
        return [Entry(text, origin=file.origin)]
    origin = f"{file.origin}, item"
    return (Entry(bytes(item), origin=f"{origin} {n}") for n, item in enumerate(document, 1))


def _labelled(entry: Entry) -> Entry:
    payload, origin = entry.payload, entry.origin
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
    return entry._replace(label=rumor, event=name)
