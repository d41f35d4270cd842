"""The files inside a folder or an archive, streamed and never unpacked to disk."""

import bz2
import gzip
import io
import lzma
import os
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from posts.dumps import tar
from posts.errors import RumorwatchError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAX_EXPANSION = 200  # times the size on disk; PHEME expands 15 times
FREE_EXPANSION = 256 * 2**20  # bytes, to which a file of any size may expand
MAX_NESTING = 4  # layers of archive and compression

_CODECS: dict[bytes, Callable[[Any], Any]] = {
    b"\x1f\x8b": gzip.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
    b"\xfd7zXZ\x00": lzma.open,
    b"\x28\xb5\x2f\xfd": zstd.open,
}
_PACKED = (".gz", ".bz2", ".xz", ".zst", ".tgz", ".tbz", ".tbz2", ".txz", ".tar", ".zip")
_WORKBOOKS = (".xlsx", ".xls", ".ods", ".numbers")
_BAR: dict[str, Any] = {"disable": None, "leave": False, "delay": 0.5}
_DAMAGE = (
    EOFError,
    NotImplementedError,  # what `zipfile` makes of a damaged version number
    gzip.BadGzipFile,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    zstd.ZstdError,
)

Opener = Callable[[], io.BufferedIOBase]


class File(NamedTuple):
    """`open` works once, and only until the next file is asked for."""

    parts: tuple[str, ...]  # its whole path, as if every archive were a folder
    origin: str
    open: Opener
    named: bool = False  # the user pointed at this very file
    head: bytes = b""  # its first bytes, where it is named or was compressed

    @property
    def suffix(self) -> str:
        return "." + self.parts[-1].rpartition(".")[2].lower()

    def read(self) -> bytes:
        with self.open() as stream:
            return stream.read()

    def text(self) -> str:
        try:
            return io.TextIOWrapper(io.BytesIO(self.read()), encoding="utf-8-sig").read()
        except UnicodeDecodeError:
            raise self.not_utf8() from None

    def not_utf8(self) -> RumorwatchError:
        return RumorwatchError(
            f'{self.origin} is not UTF-8 text: save it as UTF-8 ("CSV UTF-8" in a spreadsheet)'
        )


def walk(path: Path) -> Iterator[File]:
    """Every file at or under `path`, less the hidden ones."""
    parts = path.resolve().parts
    if path.is_dir():
        found = list(_folder(str(path), parts, {path.resolve()}))
        for file in tqdm(found, f"Reading {parts[-1]}", unit=" files", **_BAR):
            if file.suffix in _PACKED:
                yield from _unpacked(file, _Allowance.of(Path(file.origin)))
            else:
                yield file
    elif path.suffix.lower() in _WORKBOOKS:
        raise RumorwatchError(f'{path} is a workbook: save the sheet as "CSV UTF-8"')
    else:
        size = path.stat().st_size
        with tqdm(
            desc=f"Reading {path.name}", total=size, unit="B", unit_scale=True, **_BAR
        ) as bar:
            file = File(parts, str(path), lambda: _metered(path.open("rb"), bar.update), named=True)
            yield from _unpacked(file, _Allowance.of(path))


@contextmanager
def failures_explained(path: Path) -> Iterator[None]:
    """Turns a missing, forbidden or damaged file into one line for the user."""
    try:
        yield
    except FileNotFoundError as error:
        raise RumorwatchError(f"{error.filename or path} does not exist") from None
    except _DAMAGE as error:
        raise RumorwatchError(f"{path} is damaged or cut off: {error}") from None
    except OSError as error:
        cause = error.strerror or error
        raise RumorwatchError(f"cannot read {error.filename or path}: {cause}") from None


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _folder(folder: str, parts: tuple[str, ...], seen: set[Path]) -> Iterator[File]:
    for item in sorted(os.scandir(folder), key=lambda item: item.name):
        if _is_hidden(item.name):
            continue
        if item.is_file():
            yield File((*parts, item.name), item.path, partial(_open, item.path))
        elif item.is_dir():
            if item.is_symlink():  # links may lead in a circle
                if (target := Path(item.path).resolve()) in seen:
                    continue
                seen.add(target)
            yield from _folder(item.path, (*parts, item.name), seen)


def _open(path: str) -> io.BufferedReader:
    return io.BufferedReader(io.FileIO(path))


@dataclass
class _Allowance:
    """How many more bytes one file on disk may expand to."""

    path: Path
    left: int

    @classmethod
    def of(cls, path: Path) -> "_Allowance":
        return cls(path, max(FREE_EXPANSION, MAX_EXPANSION * path.stat().st_size))

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise RumorwatchError(
                f"{self.path} expands to more than {MAX_EXPANSION} times its size: "
                "if you trust it, unpack it and point at the result"
            )


def _unpacked(file: File, allowance: _Allowance, depth: int = 0) -> Iterator[File]:
    """Goes by content and not by name: PHEME's own archive is gzip, and is named `.bz2`."""
    if depth > MAX_NESTING:
        raise RumorwatchError(f"{file.origin} is packed more than {MAX_NESTING} layers deep")
    name = file.parts[-1].rpartition(".")[0] if file.suffix in _PACKED else file.parts[-1]
    bare = file._replace(parts=(*file.parts[:-1], name))
    with _metered(file.open()) as stream:
        head = stream.peek(tarfile.BLOCKSIZE)
        if codec := next((_CODECS[magic] for magic in _CODECS if head.startswith(magic)), None):
            inner = bare._replace(open=lambda: _metered(codec(stream), allowance.spend))
            yield from _unpacked(inner, allowance, depth + 1)
            return
        if head.startswith(b"PK\x03\x04"):
            # A zip file's index is at its end, so one that is not on disk is held in memory.
            on_disk = depth == 0 and allowance.path.is_file()
            members = _zip(allowance.path if on_disk else io.BytesIO(stream.read()), allowance)
        elif tar.is_tar(head):
            members = _tar(stream)
        else:
            yield bare._replace(open=lambda: stream, head=head)
            return
        for inside, opener in members:
            parts = [part for part in inside.replace("\\", "/").split("/") if part.strip(".")]
            if parts and not any(map(_is_hidden, parts)):
                member = File((*bare.parts, *parts), f"{file.origin}/{inside}", opener)
                if member.suffix in _PACKED:
                    yield from _unpacked(member, allowance, depth + 1)
                else:
                    yield member


def _tar(stream: io.BufferedReader) -> Iterator[tuple[str, Opener]]:
    for name, content in tar.members(stream):
        yield name, partial(_itself, content)


def _itself(stream: io.BufferedIOBase) -> io.BufferedIOBase:
    return stream


def _zip(source: Path | io.BytesIO, allowance: _Allowance) -> Iterator[tuple[str, Opener]]:
    def opened(member: zipfile.ZipInfo) -> io.BufferedReader:
        try:
            return _metered(archive.open(member), allowance.spend)
        except RuntimeError as error:  # a password, or a method that Python lacks
            cause = "it needs a password" if member.flag_bits & 1 else error
            raise RumorwatchError(f"cannot read {allowance.path}: {cause}") from None

    with zipfile.ZipFile(source) as archive:
        for member in tqdm(archive.infolist(), "Unzipping", unit=" files", **_BAR):
            if not member.is_dir():
                yield member.filename, partial(opened, member)


class _Meter(io.RawIOBase):
    def __init__(self, stream: io.BufferedIOBase, count: Callable[[int], object]) -> None:
        self._stream, self._count = stream, count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size = self._stream.readinto1(buffer)
        self._count(size)
        return size

    def close(self) -> None:
        self._stream.close()
        super().close()


def _metered(stream: Any, count: Callable[[int], object] = int) -> io.BufferedReader:
    return io.BufferedReader(_Meter(stream, count), 2**16)
