"""The regular files of a tar stream."""

import io
import tarfile
from collections.abc import Iterator
from typing import Any, Self


class _StrictHeader(tarfile.TarInfo):
    """By itself, `tarfile` takes a damaged header for the end, and drops the rest in silence."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(f"the archive has a bad header ({error})") from None


def is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def members(stream: io.BufferedReader) -> Iterator[tuple[str, Any]]:
    """Each file's name and content. The content can be read until the next file is asked for."""
    with tarfile.open(
        fileobj=stream, mode="r|", tarinfo=_StrictHeader, errors="replace"
    ) as archive:
        while member := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            if member.isfile():
                yield member.name, archive.extractfile(member)
    while stream.read(2**20):  # a compressed stream checks its checksum at its very end
        pass
