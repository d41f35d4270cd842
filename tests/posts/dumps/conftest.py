import io
import tarfile
import zipfile

import pytest


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def pack(tmp_path, save):
    """Stores files as a "folder", a "zip", or a tar with the given compression."""

    def write(files, kind, name="dump", dialect=tarfile.GNU_FORMAT):
        path = tmp_path / name
        files = {k: v.encode() if isinstance(v, str) else v for k, v in files.items()}
        if kind == "folder":
            for inside, content in files.items():
                save(f"{name}/{inside}", content)
        elif kind == "zip":
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for inside, content in files.items():
                    archive.writestr(inside, content)
        else:
            with tarfile.open(path, f"w:{kind}", format=dialect) as archive:
                for inside, content in files.items():
                    member = tarfile.TarInfo(inside)
                    member.size = len(content)
                    archive.addfile(member, io.BytesIO(content))
        return path

    return write
