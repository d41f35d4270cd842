import pytest

from posts.errors import RumorwatchError
from rumorwatch.desk.access import Access, Proxy, Tokens
from tests.fiction import post
from tests.harness import run

TOKEN = "t" * 24
LABEL = {"choices": [{"conversation_id": "s", "label": "rumor"}]}


def test_other_origins_and_host_names_are_refused(site, client):
    site.send(post("s"))
    for origin in ("http://elsewhere.example", "http://localhost:1", "null", ""):
        assert client.post("/labels", json=LABEL, headers={"Origin": origin}).status_code == 403
    del client.environ_base["HTTP_ORIGIN"]
    assert client.post("/labels", json=LABEL).status_code == 403
    assert site.sql("SELECT * FROM labels") == []
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400
    for host in ("[::1]:8470", "[::1]", "127.0.0.1:9000"):
        page = client.get("/", headers={"Host": host})
        assert page.status_code == 200
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]


def test_a_token_signs_its_owner_in_until_the_tokens_change(site, connect, tmp_path):
    site.send(post("s"))
    (tmp_path / "tokens").write_text(f"# the desk\n\nreviewer-2 {TOKEN}\n")
    client = connect(Access(Tokens.read(tmp_path / "tokens")))
    assert client.get("/export.csv").location == "/sign-in"
    assert client.post("/sign-in", data={"token": "é" * 24}).status_code == 401
    assert client.post("/labels", json=LABEL).status_code == 401
    client.post("/sign-in", data={"token": TOKEN})
    client.post("/labels", json=LABEL)
    assert site.sql("SELECT labeler FROM labels") == [("reviewer-2",)]

    changed = connect(Access(Tokens({"u" * 24: "reviewer-2"})))
    changed.set_cookie("rumorwatch", client.get_cookie("rumorwatch").value)
    assert changed.get("/").location == "/sign-in"
    client.post("/sign-out")
    assert client.get("/").location == "/sign-in"


def test_only_the_proxy_may_name_a_reviewer(site, connect):
    site.send(post("s"))
    url = "https://desk.example"
    named = {"X-User": "reviewer-3", "Host": "desk.example", "Origin": url}
    assert connect(Access(Proxy.at("192.0.2.1", "X-User"))).get("/").status_code == 403
    client = connect(Access(Proxy.at("127.0.0.1", "X-User"), url=f"{url}:443/"))
    assert client.get("/").status_code == 403
    client.post("/labels", json=LABEL, headers=named)
    assert site.sql("SELECT labeler FROM labels") == [("reviewer-3",)]


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--host 0.0.0.0", "without sign-in"),
        ("--url https://desk.example", "without sign-in"),
        ("--url https://desk.example/path", "no path"),
        ("--proxy-header X-User", "--proxy-address"),
        ("--proxy-header X-User --proxy-address 0.0.0.0/0", "pose as the proxy"),
        ("--proxy-header X-User --proxy-address 127.0.0.1 --host 0.0.0.0", "pass --url"),
    ],
)
def test_it_refuses_to_start_unguarded(options, complaint):
    with pytest.raises(RumorwatchError, match=complaint):
        run("desk", *options.split())


@pytest.mark.parametrize("lines", ["", TOKEN, "reviewer-1 ttt", f"a {TOKEN}\nb {TOKEN}"])
def test_a_bad_file_of_tokens_is_refused_without_quoting_it(tmp_path, lines):
    (tmp_path / "tokens").write_text(lines)
    with pytest.raises(RumorwatchError, match=r"line \d|no reviewer") as refusal:
        run("desk", "--tokens", tmp_path / "tokens")
    assert TOKEN not in str(refusal.value)
