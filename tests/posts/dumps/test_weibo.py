import json
from datetime import UTC, datetime

import pytest

from posts.decode import decode
from posts.dumps import load, read
from posts.errors import RumorwatchError, Unreadable


def status(id_, parent=None, text="转发微博", **fields):
    return {"id": id_, "mid": f"20{id_}", "parent": parent, "text": text, "t": 1.4e9, **fields}


SOURCE = status(
    "11",
    text="听说青岚水库决堤了",
    uid=2**53 + 1,
    reposts_count=300,
    bi_followers_count=12,
    friends_count=-1,
    gender="f",
    user_location="其他",
    user_avatar="http://example.test/7/180/0/1",
    picture=None,
)
FILES = {
    "Weibo/11.json": json.dumps(
        [SOURCE, status("13", "2012", ""), status("12", "2011"), status("14", "gone")], indent=2
    ),
    "Weibo/21.json": json.dumps([status("21", text="图书馆周末照常开放")]),
    "Weibo.txt": "eid:11\tlabel:1\t11 12 13 14 \r\neid:21\tlabel:0\t21\r\n\r\neid:31\tlabel:1\t31",
}


@pytest.mark.parametrize("kind", ["folder", "zip", "xz"])
def test_cascades_become_labelled_conversations(pack, kind):
    corpus = load(pack(FILES, kind))
    assert (corpus.labels, corpus.rejected, corpus.unread) == ({"11": True, "21": False}, [], [])
    parents = {reply.id: reply.parent_id for reply in corpus.windows[0].replies}
    assert parents == {"12": "11", "13": "12", "14": "11"}


def test_a_source_keeps_what_the_paper_needs(pack):
    source = load(pack(FILES, "folder")).windows[0].source
    assert (source.reposts, source.likes, source.has_media) == (300, None, False)
    assert source.created_at == datetime.fromtimestamp(1.4e9, UTC)
    author = source.author
    assert (author.id, author.mutual_followers, author.following) == (str(2**53 + 1), 12, None)
    assert (author.gender, author.has_location, author.default_avatar) == ("f", False, True)


def test_cascades_alone_have_no_labels(pack):
    corpus = load(pack(FILES, "folder") / "Weibo")
    assert (corpus.sources, corpus.labels) == (2, {})


def test_a_bad_status_is_rejected_alone_by_load_and_by_the_stream(pack):
    cascade = json.dumps([SOURCE, status("12", "2011", reposts_count="many"), status("13", "2011")])
    path = pack(FILES | {"Weibo/11.json": cascade, "Weibo/21.json": '[{"id": "2'}, "folder")
    corpus = load(path)
    assert [reply.id for reply in corpus.windows[0].replies] == ["13"]
    assert "reposts_count" in corpus.rejected[0].reason
    assert "not JSON" in corpus.rejected[1].reason
    for entry in (entry for entry in read(path) if entry.fault):
        with pytest.raises(Unreadable):
            decode(entry.payload)


def test_a_bad_label_names_its_line(pack):
    with pytest.raises(RumorwatchError, match=r"Weibo\.txt, line 2: expected eid"):
        load(pack(FILES | {"Weibo.txt": "eid:11\tlabel:1\t11\neid:21\tlabel:7\t21"}, "folder"))
