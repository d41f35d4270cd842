import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from posts.dumps.archives import ARCHIVES, Archive
from posts.errors import RumorwatchError
from rumorwatch.commands.fetch import fetch

CONTENT = b"a fictional archive" * 1000


class Host(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        status, body = {
            "/moved": (302, b""),
            "/file": (200, CONTENT),
            "/cut": (200, CONTENT),
            "/wrong": (200, b"<html>Are you a robot?</html>"),
            "/endless": (200, CONTENT * 2),
        }.get(self.path, (404, b""))
        self.send_response(status)
        self.send_header("Location", "/file")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:100] if self.path == "/cut" else body)


@pytest.fixture(autouse=True)
def host(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Host) as server:
        server.requests, server.url = 0, f"http://127.0.0.1:{server.server_port}"
        md5 = hashlib.md5(CONTENT).hexdigest()
        archive = Archive("pheme.tar.bz2", f"{server.url}/moved", len(CONTENT), md5, "Fictional.")
        monkeypatch.setitem(ARCHIVES, ("pheme", "2016"), archive)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_it_downloads_once_and_prints_the_path(host, tmp_path, capsys):
    target = tmp_path / "data" / "pheme.tar.bz2"
    for _ in range(2):
        fetch("pheme", out=target.parent)
        assert capsys.readouterr().out == f"{target}\n"
    assert target.read_bytes() == CONTENT
    assert list(target.parent.iterdir()) == [target]
    assert host.requests == 2  # the redirect, then the file


@pytest.mark.parametrize(
    ("path", "cause"),
    [("wrong", "checksum"), ("cut", "cannot download"), ("gone", "404"), ("endless", "larger")],
)
def test_a_failed_download_leaves_nothing(host, tmp_path, path, cause):
    with pytest.raises(RumorwatchError, match=cause):
        fetch("pheme", out=tmp_path, url=f"{host.url}/{path}")
    assert list(tmp_path.iterdir()) == []


def test_a_mirrors_password_or_token_is_not_quoted_back(host, tmp_path):
    url = host.url.replace("//", "//me:secret@") + "/gone?token=secret"
    with pytest.raises(RumorwatchError, match=f"cannot download {host.url}/gone ") as failure:
        fetch("pheme", out=tmp_path, url=url)
    assert "secret" not in str(failure.value)


def test_another_file_of_that_name_is_kept(tmp_path):
    target = tmp_path / "mine.tar.bz2"
    target.write_text("mine")
    with pytest.raises(RumorwatchError, match="move it away"):
        fetch("pheme", out=target)
    assert target.read_text() == "mine"
