"""Against a channel of one small package, served from this process."""

import hashlib
import io
import json
import os
import tarfile
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from posts.errors import RumorwatchError
from rumorwatch.local import install

PLACEHOLDER = "/opt/anaconda1anaconda2anaconda3"
INDEX = {"name": "tool", "version": "1.0", "build": "0", "build_number": 0, "subdir": "noarch"}
PATH = {
    "_path": "bin/tool",
    "path_type": "hardlink",
    "file_mode": "text",
    "prefix_placeholder": PLACEHOLDER,
}


def publish(folder):
    package = folder / "noarch" / "tool-1.0-0.tar.bz2"
    package.parent.mkdir(parents=True)
    files = {
        "info/index.json": json.dumps(INDEX),
        "info/paths.json": json.dumps({"paths_version": 1, "paths": [PATH]}),
        "bin/tool": PLACEHOLDER,
    }
    with tarfile.open(package, "w:bz2") as archive:
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    sha256 = hashlib.sha256(package.read_bytes()).hexdigest()
    record = INDEX | {"depends": [], "size": package.stat().st_size, "sha256": sha256}
    package.with_name("repodata.json").write_text(json.dumps({"packages": {package.name: record}}))
    return sha256


@pytest.fixture
def sha256(tmp_path, monkeypatch):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "channel")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(install, "CHANNELS", [f"http://127.0.0.1:{server.server_port}"])
        monkeypatch.setattr(install, "cache_folder", lambda: tmp_path / "cache")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield publish(tmp_path / "channel")
        server.shutdown()


def test_two_at_once_download_once_and_say_how_much(sha256, capsys):
    with ThreadPoolExecutor() as pool:
        [prefix] = set(pool.map(lambda _: install.environment("Tool", "tool", "1"), range(2)))
    assert (prefix / "bin" / "tool").read_text() == str(prefix)
    assert capsys.readouterr().err.count("Downloading Tool from conda-forge (0 MB") == 1


def test_what_a_killed_install_left_is_replaced_and_others_may_read_it(sha256, tmp_path):
    (tmp_path / "cache" / "tool.partial" / "tool" / "half").mkdir(parents=True)
    umask = os.umask(0o077)
    try:
        folder = install.files("Tool", "tool", "tool", sha256, ["bin/tool"])
    finally:
        os.umask(umask)
    assert [path.name for path in folder.iterdir()] == ["tool"]
    assert [path.stat().st_mode & 0o777 for path in (folder, folder / "tool")] == [0o755, 0o644]


@pytest.mark.parametrize(("spec", "cause"), [("tool", "wrong checksum"), ("tool 2.*", "has no")])
def test_a_failure_installs_nothing(sha256, tmp_path, spec, cause):
    with pytest.raises(RumorwatchError, match=f"cannot install Tool .*{cause}"):
        install.files("Tool", "tool", spec, "0" * 64, ["bin/tool"])
    assert not any(path.is_dir() for path in (tmp_path / "cache").iterdir())
