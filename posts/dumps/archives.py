"""The official downloads of public data sets."""

import hashlib
import re
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import httpx
from tqdm import tqdm

from posts.errors import RumorwatchError

_PHEME = (
    "PHEME is by Zubiaga, Liakata, Procter and Kochkina. "
    "Its labels are CC BY 4.0, and Twitter keeps the rights to the tweets."
)


class Archive(NamedTuple):
    file_name: str
    url: str
    size: int
    md5: str  # the only checksum that its host publishes
    credit: str

    def verify(self, path: Path, advice: str, name: str | None = None) -> None:
        with path.open("rb") as file:
            found = hashlib.file_digest(file, partial(hashlib.md5, usedforsecurity=False))
        if found.hexdigest() != self.md5:
            raise RumorwatchError(
                f"{name or path} has the checksum {found.hexdigest()}, not {self.md5}: {advice}"
            )


ARCHIVES = {
    ("pheme", "2016"): Archive(
        "pheme-2016.tar.bz2",
        "https://ndownloader.figshare.com/files/6453753",
        26_735_006,
        "07f004eca867447d69c71e87be242d75",
        _PHEME,
    ),
    ("pheme", "2018"): Archive(
        "pheme-2018.tar.gz",
        "https://ndownloader.figshare.com/files/11767817",
        46_529_729,
        "11530d4c0c7127fc78bbc1e46f2498f8",
        _PHEME,
    ),
}


def download(archive: Archive, target: Path) -> None:
    """The target appears only once it is whole and checked."""
    advice = "try again, or download it in a browser: every command reads it as it is"
    url = re.sub(r"(?<=//).*@|\?.*", "", archive.url)  # a mirror's may hold a password or a token
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".download-", dir=target.parent) as folder:
        scratch = Path(folder, target.name)
        try:
            _save(archive, scratch)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RumorwatchError(f"cannot download {url} ({error}): {advice}") from None
        archive.verify(scratch, advice, name=f"the download from {url}")
        scratch.replace(target)


def _save(archive: Archive, path: Path) -> None:
    with (
        httpx.stream("GET", archive.url, follow_redirects=True, timeout=30) as response,
        path.open("wb") as file,
        tqdm(desc=path.name, total=archive.size, unit="B", unit_scale=True, disable=None) as bar,
    ):
        if response.status_code != httpx.codes.OK:
            raise httpx.HTTPError(f"HTTP {response.status_code} {response.reason_phrase}")
        for chunk in response.iter_bytes():
            bar.update(file.write(chunk))
            if file.tell() > archive.size:
                raise httpx.HTTPError(f"it is larger than the {archive.size:,} bytes expected")
