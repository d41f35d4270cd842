import json

import pytest

from posts.dumps import load, read


def tweet(id_, text, parent=None, followers=10):
    return json.dumps(
        {
            "id": id_,
            "id_str": str(id_),
            "text": text,
            "created_at": f"Fri Mar 14 09:00:{id_:02} +0000 2025",
            "in_reply_to_status_id": parent,
            "in_reply_to_status_id_str": parent and str(parent),
            "user": {"id": 7, "screen_name": "quay_watch", "followers_count": followers},
        }
    )


def event(folder="quay-fire-all-rnr-threads/", sources="source-tweets"):
    rumor = f"{folder}rumours/10"
    return {
        f"{rumor}/reactions/10.json": tweet(10, "The quay is on fire", followers=99),
        f"{rumor}/reactions/11.json": tweet(11, "Source?", parent=10),
        f"{rumor}/reactions/12.json": tweet(12, "My parent is missing", parent=5),
        f"{rumor}/reactions/13.json": tweet(13, "My parent is null"),
        f"{rumor}/reactions/._11.json": b"\0\5\x16\7\xff",
        f"{rumor}/{sources}/10.json": tweet(10, "The quay is on fire"),
        f"{rumor}/annotation.json": '{"is_rumour": "rumour", "true": "0"}',
        f"{rumor}/structure.json": "{corrupt",
        f"{folder}non-rumours/20/{sources}/20.json": tweet(20, "Ferries run as usual"),
        f"{folder}.DS_Store": b"\0\0\0\1Bud1",
    }


def assert_whole(corpus):
    assert {w.id: [reply.id for reply in w.replies] for w in corpus.windows} == {
        "10": ["11", "12", "13"],
        "20": [],
    }
    assert corpus.windows[0].source.author.followers == 10
    assert corpus.labels == {"10": True, "20": False}
    assert corpus.events == {"10": "quay-fire", "20": "quay-fire"}
    assert (corpus.messages, corpus.rejected, corpus.unread) == (5, [], [])


@pytest.mark.parametrize("kind", ["folder", "zip", "", "gz", "bz2", "xz"])
@pytest.mark.parametrize(
    "layout",
    [("root/quay-fire/", "source-tweet"), ("root/quay-fire-all-rnr-threads/", "source-tweets")],
)
def test_both_layouts_read_alike_however_they_are_packed(pack, kind, layout):
    assert_whole(load(pack(event(*layout), kind, name="misnamed.bz2")))


def test_one_event_is_named_by_its_folder_or_its_archive(pack, monkeypatch):
    assert_whole(load(pack(event("./"), "gz", name="quay-fire.tar.gz")))
    monkeypatch.chdir(pack(event(), "folder") / "quay-fire-all-rnr-threads")
    assert_whole(load("."))


def test_an_entry_is_the_raw_tweet_with_its_thread(pack):
    entries = {entry.payload.decode(): entry for entry in read(pack(event(), "gz"))}
    reply = entries[tweet(13, "My parent is null")]
    assert (reply.conversation_id, reply.label) == ("10", None)
    assert reply.origin.endswith("rumours/10/reactions/13.json")


def test_a_users_own_folder_of_rumours_is_not_taken_for_a_thread(pack):
    assert load(pack({"rumours/2025/posts.jsonl": tweet(10, "Fire")}, "folder")).sources == 1


def test_the_real_archive(pheme):
    corpus = load(pheme)
    assert corpus.sources == 5_802
    assert sum(len(window.replies) for window in corpus.windows) == 70_559
    assert sum(corpus.labels.values()) == 1_972
    assert (corpus.waiting, corpus.rejected) == (0, [])

    crash = [it for it in corpus.windows if corpus.events[it.id] == "germanwings-crash"]
    assert len(crash) == 469
    for name in ("pheme-2016-layout-germanwings.tar.bz2", "pheme-macos-germanwings.tar.bz2"):
        alone = load(pheme.with_name(name))
        assert alone.windows == crash
        assert alone.labels.items() <= corpus.labels.items()
        assert alone.events.items() <= corpus.events.items()
