"""Programs from conda-forge, installed once into a cache folder."""

import asyncio
import hashlib
import os
import shutil
import stat
import sys
from collections.abc import Callable, Coroutine, Sequence
from pathlib import Path, PurePosixPath
from typing import Any

from filelock import FileLock, Timeout
from platformdirs import site_cache_path, user_cache_path
from rattler import Client, Gateway, RepoDataRecord, VirtualPackage, install, solve
from rattler.install import InstallerReporter
from rattler.package_streaming import PackageArchive, download_to_writer
from tqdm import tqdm

from posts.errors import RumorwatchError

CHANNELS = ["conda-forge"]

Build = Callable[[Path, Path], Coroutine[Any, Any, None]]  # fills a folder, given a scratch one


def cache_folder() -> Path:
    """The user's own, unless that is root's and closed to `nobody`, who has to run Postgres."""
    own = user_cache_path("rumorwatch")
    if os.geteuid() == 0:
        existing = (folder for folder in own.resolve().parents if folder.exists())
        if not all(folder.stat().st_mode & stat.S_IXOTH for folder in existing):
            return site_cache_path("rumorwatch")
    return own


def environment(title: str, package: str, version: str) -> Path:
    """The prefix of a package and all that it depends on."""
    target = cache_folder() / f"{package}-{version}"

    async def build(folder: Path, scratch: Path) -> None:
        records = await solve(
            CHANNELS,
            [f"{package} {version}.*"],
            Gateway(cache_dir=scratch / "index"),
            virtual_packages=VirtualPackage.detect(),
        )
        with _announce(title, records, target) as bar:
            await install(
                records,
                folder,
                cache_dir=scratch / "packages",
                reporter=_Progress(bar),  # type: ignore[abstract]  # the other steps default to nothing
                alternative_target_prefix=target,
            )

    return _once(title, target, build)


def files(title: str, name: str, spec: str, sha256: str, paths: Sequence[str]) -> Path:
    """A folder with a few files out of one platform-independent package."""
    target = cache_folder() / name

    async def build(folder: Path, scratch: Path) -> None:
        gateway = Gateway(cache_dir=scratch / "index")
        [found] = await gateway.query(CHANNELS, ["noarch"], [spec], recursive=False)
        if not found:
            raise LookupError(f"it has no {spec}")
        package = scratch / found[0].file_name
        with _announce(title, found[:1], target) as bar, package.open("wb") as output:
            download = _Download(output.write, bar)
            await download_to_writer(Client.default_client(), found[0].url, download)
        if download.digest.hexdigest() != sha256:
            raise ValueError("the download has the wrong checksum")
        archive = await PackageArchive.from_path(package)
        for path, content in (await archive.read_files(paths)).items():
            if content is None:
                raise LookupError(f"{spec} has no {path}")
            (folder / PurePosixPath(path).name).write_bytes(content)

    return _once(title, target, build)


def _once(title: str, target: Path, build: Build) -> Path:
    """The target appears whole or not at all, and a second process waits for the first."""
    if target.exists():
        return target
    scratch = target.with_name(f"{target.name}.partial")
    lock = FileLock(target.with_name(f"{target.name}.lock"))
    try:
        if not target.parent.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.parent.chmod(0o755)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            print(f"Waiting for another process to install {title}", file=sys.stderr)
            lock.acquire()
        if not target.exists():
            shutil.rmtree(scratch, ignore_errors=True)  # left by a process that was killed
            folder = scratch / target.name
            folder.mkdir(parents=True)
            asyncio.run(build(folder, scratch))
            _open_to_all(folder)
            folder.rename(target)
    except Exception as error:  # rattler's errors share no base class
        cause = " ".join(str(error).split())[:300]
        raise RumorwatchError(f"cannot install {title} from conda-forge: {cause}") from None
    finally:
        if lock.is_locked:
            shutil.rmtree(scratch, ignore_errors=True)
            lock.release()
    return target


def _open_to_all(folder: Path) -> None:
    """Whatever the umask, for the program may have to run as another user."""
    for path in (folder, *folder.rglob("*")):
        if not path.is_symlink():
            path.chmod(0o755 if path.stat().st_mode & stat.S_IXUSR else 0o644)


def _announce(title: str, records: Sequence[RepoDataRecord], target: Path) -> tqdm:
    size = sum(record.size or 0 for record in records)
    print(
        f"Downloading {title} from conda-forge ({size / 1e6:,.0f} MB, once) into {target}",
        file=sys.stderr,
        flush=True,
    )
    return tqdm(desc=title, total=size, unit="B", unit_scale=True, leave=False, disable=None)


class _Download:
    def __init__(self, save: Callable[[bytes], int], bar: tqdm) -> None:
        self._save, self._bar = save, bar
        self.digest = hashlib.sha256()

    def write(self, chunk: bytes) -> int:
        self.digest.update(chunk)
        self._bar.update(len(chunk))
        return self._save(chunk)


class _Progress(InstallerReporter):
    def __init__(self, bar: tqdm) -> None:
        self._bar = bar
        self._bytes: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._bar.update(progress - self._bytes.get(download_idx, 0))
        self._bytes[download_idx] = progress
