"""The regular files of a tar stream, in the ustar, GNU and pax dialects.

`tarfile` parses every field of every header, which was half of the time that PHEME took to load.
It also takes a damaged header for the end of the archive, and so drops the rest without a word.
"""

import io
import re
from collections.abc import Iterator
from tarfile import BLOCKSIZE, ReadError
from typing import Any

_SMALL = 2**20
_REGULAR, _LONG_NAME, _PAX = b"0\x007", b"L", b"x"
_PAX_RECORD = re.compile(rb"^\d+ (path|size)=(.*)$", re.MULTILINE)


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def members(stream: io.BufferedReader) -> Iterator[tuple[str, io.BufferedIOBase]]:
    """Each file's name and content. The content can be read until the next file is asked for."""
    stated: dict[bytes, bytes] = {}  # what earlier headers said about the next file
    while is_tar(header := _read(stream, BLOCKSIZE)):
        kind, size = header[156:157], _size(header, stated)
        if kind == _LONG_NAME:
            stated[b"path"] = _read(stream, size).rstrip(b"\0")
        elif kind == _PAX:
            stated.update(_PAX_RECORD.findall(_read(stream, size)))
        else:
            name = (stated.get(b"path") or _name(header)).decode(errors="replace")
            stated = {}
            content = io.BytesIO(_read(stream, size)) if size < _SMALL else _Slice(stream, size)
            if kind in _REGULAR:
                yield name, io.BufferedReader(content) if isinstance(content, _Slice) else content
            if isinstance(content, _Slice):
                content.skip()
        _read(stream, -size % BLOCKSIZE)
    if any(header):
        raise ReadError("a header in the archive is damaged")
    while stream.read(_SMALL):  # a compressed stream checks its checksum at its very end
        pass


def _read(stream: io.BufferedReader, size: int) -> bytes:
    if size > _SMALL:
        raise ReadError("a header in the archive is too long")
    if len(data := stream.read(size)) < size:
        raise ReadError("the archive ends early")
    return data


def _name(header: bytes) -> bytes:
    name = header[:100].partition(b"\0")[0]
    prefix = header[345:500].partition(b"\0")[0] if header[262] == 0 else b""
    return prefix + b"/" + name if prefix else name


def _size(header: bytes, stated: dict[bytes, bytes]) -> int:
    if header[124] == 0x80:  # GNU's form for 8 GiB and more
        return int.from_bytes(header[125:136])
    try:
        size = int(stated[b"size"]) if b"size" in stated else int(header[124:136].strip(b"\0 "), 8)
    except ValueError:
        size = -1
    if size < 0:
        raise ReadError("a header in the archive is damaged")
    return size


class _Slice(io.RawIOBase):
    """A large file, which is not held in memory."""

    def __init__(self, stream: io.BufferedReader, size: int) -> None:
        self._stream, self._left = stream, size

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = _read(self._stream, min(len(buffer), self._left, _SMALL))
        buffer[: len(data)] = data
        self._left -= len(data)
        return len(data)

    def skip(self) -> None:
        while self.readinto(bytearray(_SMALL)):
            pass
