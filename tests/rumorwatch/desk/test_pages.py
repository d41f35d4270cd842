import csv
import re

import pytest

from posts.post import Post
from rumorwatch.desk.formats import original
from rumorwatch.desk.likeness import groups
from store import queue, spot_checks
from tests.fiction import deletion, post, reply


def shown(client, query=""):
    return re.findall(r'class="row" data-id="([^"]+)"', client.get(f"/?{query}").text)


def exported(client, query=""):
    with client.get(f"/export.csv?{query}") as response:
        return list(csv.DictReader(response.data.decode("utf-8-sig").splitlines()))


def label(client, *ids, label="rumor"):
    choices = [{"conversation_id": id_, "label": label} for id_ in ids]
    return client.post("/labels", json={"choices": choices})


def test_the_queue_and_its_export_follow_the_url(site, client):
    site.send(post("dam", platform="one", author_handle="flash"), post("sum", "=1+1 is 100% sure"))
    site.send(reply("r", "sum"))
    site.send(post("es", "Los bomberos siguen trabajando en la terminal", language="es"))
    site.sql("UPDATE conversations SET changed_at = now() - '2h'::interval WHERE id = 'dam'")
    label(client, "sum", label="non-rumor")
    for query, ids in {
        "status=all": ["dam", "sum", "es"],
        "status=all&sort=time": ["es", "sum", "dam"],
        "status=all&period=hour": ["sum", "es"],
        "status=labelled": ["sum"],
        "status=unscored": ["es"],
        "q=EVACUATED+varrow": ["dam"],
        "q=@fla": ["dam"],
        "q=%25&status=all": ["sum"],
        "q=';--": [],
        "platform=one": ["dam"],
    }.items():
        assert shown(client, query) == ids, query
        assert [row["conversation_id"] for row in exported(client, query)] == ids, query
    assert shown(client, "status=all&sort=spread")[0] == "sum"
    assert exported(client, "status=labelled")[0]["text"] == "'=1+1 is 100% sure"


@pytest.mark.parametrize("sort", ["probability", "spread", "time"])
def test_posts_that_tie_are_each_on_one_page(site, client, sort):
    ids = [f"p{n:03}" for n in range(4 * queue.PAGE + 50)]
    site.send(*map(post, ids))
    site.sql("ANALYZE")  # so that Postgres sorts them, as it does with a narrow filter
    pages = [shown(client, f"status=all&sort={sort}&page={n}") for n in range(1, 6)]
    assert sorted(id_ for page in pages for id_ in page) == ids


def test_bad_requests_are_told_what_is_wrong(site, client):
    site.send(post("s"), post("gone"), deletion("gone"))
    for response, status, words in [
        (client.get("/?sort=luck"), 400, "sort"),
        (client.get("/?page=0"), 400, "page"),
        (client.get("/?q=%00"), 400, "NUL"),
        (client.get("/conversation?id=gone"), 404, "deleted"),
        (client.post("/labels", data="{"), 400, "not JSON"),
        (label(client, "s", label="maybe"), 400, "maybe"),
        (label(client, "gone"), 404, "deleted"),
    ]:
        assert (response.status_code, words in response.text) == (status, True), words
    assert site.sql("SELECT * FROM labels") == []


def test_undo_brings_back_the_earlier_label(site, client):
    site.send(post("s"))
    label(client, "s")
    undo = label(client, "s", label="non-rumor").json["undo"]
    client.post("/labels", json={"choices": undo})
    assert site.rows()["s"].reviewer_label == "rumor"


def test_spot_checks_are_mixed_in_a_few_at_a_time(site, client):
    site.send(*(post(f"p{n}", f"Post number {n}") for n in range(400)))
    first = shown(client)
    drawn = {id_ for (id_,) in site.sql("SELECT conversation_id FROM spot_checks")}
    assert len(drawn) == spot_checks.WAITING
    assert drawn <= set(first) == set(shown(client))
    assert len(set(first) | set(shown(client, "page=2"))) >= 2 * queue.PAGE
    label(client, *drawn)
    shown(client)
    assert site.sql("SELECT count(*) FROM spot_checks") == [(2 * spot_checks.WAITING,)]
    assert "of 5 random posts" in client.get("/models").text


def test_the_models_page_previews_promotes_and_rolls_back_once(site, client):
    site.send(post("a"), post("b", "Lovely morning for tea"))
    label(client, "a")
    site.sql("UPDATE verdicts SET probability = CASE conversation_id WHEN 'a' THEN .8 ELSE .3 END")
    site.sql("UPDATE rulings SET prior_probability = 0.8")
    previews = re.findall(r'data-threshold="(\d+)%"(.*?)</dl>', client.get("/models").text, re.S)
    figures = {int(at): re.findall("<b>(.*?)</b>", html)[:2] for at, html in previews}
    assert [figures[at] for at in (25, 75, 85)] == [["2", "100%"], ["1", "100%"], ["0", "–"]]

    first = site.status()["model_version"]
    site.run("models", "weights", "text=0.5")
    second = site.status()["model_version"]
    assert client.post("/models", data={"current": second}).status_code == 303
    assert client.post("/models", data={"current": second}).status_code == 409
    assert site.status()["model_version"] == first
    client.post("/models", data={"current": first, "version": second})
    assert site.status()["model_version"] == second


def test_a_denial_is_not_grouped_with_its_claim():
    claim = "The Varrow dam has {}been evacuated"
    texts = [claim.format(""), "Tea is free", claim.format("not "), claim.format("just "), "", ""]
    assert groups(texts) == [[0, 3], [1], [2], [4], [5]]
    assert groups([]) == []


@pytest.mark.parametrize(
    ("source", "link"),
    [
        (Post("1", "", url="https://social.example/@a/1"), "https://social.example/@a/1"),
        (Post("1", "", url="javascript:alert(1)//https://a"), None),
        (Post("12", "", platform="twitter"), "https://x.com/i/status/12"),
        (
            Post("at://did:plc:a/app.bsky.feed.post/3k", ""),
            "https://bsky.app/profile/did:plc:a/post/3k",
        ),
    ],
)
def test_only_a_web_address_becomes_a_link(source, link):
    assert original(source) == link
