import gzip
import json
import subprocess
import sys

import pytest

from posts.dumps import load
from posts.errors import RumorwatchError

POSTS = [
    {"id": "a", "text": "The quay is on fire, NaN say", "label": "Rumour", "event": "quay"},
    {"id": "b", "text": "Source?", "parent_id": "a"},
    {"id": 2**62 + 1, "text": "Ferries run as usual", "label": 0, "event": "Quay"},
]
LINES = [json.dumps(post) for post in POSTS]
BIG = str(2**62 + 1)


def assert_whole(corpus):
    assert [(w.id, len(w.replies)) for w in corpus.windows] == [("a", 1), (BIG, 0)]
    assert corpus.windows[0].source.text == POSTS[0]["text"]
    assert corpus.labels == {"a": True, BIG: False}
    assert corpus.events == {"a": "quay", BIG: "quay"}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("posts.jsonl", "\n".join(LINES)),
        ("posts.JSONL", "\ufeff" + "\r\n \r\n".join(LINES) + "\r\n\r\n"),
        ("posts.ndjson", "\r".join(LINES)),
        ("lines.json", "\n".join(LINES)),
        ("posts.txt", "\n".join(LINES)),
        ("array.json", json.dumps(POSTS)),
        ("array.json", json.dumps(POSTS, indent=2)),
        ("jq.json", "\n".join(json.dumps(post, indent=2) for post in POSTS)),
        ("nan.json", json.dumps([{"parent_id": float("nan")} | post for post in POSTS])),
        ("posts.jsonl.gz", gzip.compress("\n".join(LINES).encode(), mtime=0)),
    ],
    ids=range(10),
)
def test_every_shape_of_file_reads_alike(save, name, content):
    corpus = load(save(name, content))
    assert_whole(corpus)
    assert corpus.rejected == []


@pytest.mark.parametrize("kind", ["folder", "zip", "gz"])
def test_a_collection_of_files(pack, kind):
    files = {
        "a.json": json.dumps(POSTS[0], indent=1),
        "broken.json": '{\n"id": ',
        "more/rest.jsonl.gz": gzip.compress("\n".join(LINES[1:]).encode()),
        "notes.md": "Collected on the quay",
    }
    corpus = load(pack(files, kind))
    assert_whole(corpus)
    assert [origin.rpartition("/")[2] for _, origin in corpus.rejected] == ["broken.json"]
    assert [origin.rpartition("/")[2] for origin in corpus.unread] == ["notes.md"]


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize(
    "bad",
    [b'{"id": "c", "te', b"[1]", b"null", b'{"id":"c","label":1,"text":"\xff"}', b"[" * 5000],
    ids=["cut off", "array", "null", "not UTF-8", "deep"],
)
def test_a_bad_line_takes_no_neighbour(save, bad, place):
    lines = [line.encode() for line in LINES]
    lines.insert(place, bad)
    corpus = load(save("posts.jsonl", b"\n".join(lines)))
    assert_whole(corpus)
    [rejection] = corpus.rejected
    assert rejection.origin.endswith(f"posts.jsonl, line {place + 1}")


def test_a_cut_off_gzip_file_or_array_keeps_what_it_has(save):
    whole = gzip.compress("\n".join([*LINES, ""]).encode())
    corpus = load(save("posts.jsonl.gz", whole[:-8]))
    assert_whole(corpus)
    assert "cut off" in corpus.rejected[0].reason
    assert_whole(load(save("posts.json", ",\n".join(["[\n" + LINES[0], *LINES[1:], '{"id']))))


def test_every_message_is_counted(save):
    more = [
        {"id": "a", "text": "The quay was on fire", "edited_at": "2025-03-14T10:00:00Z"},
        {"id": "b", "deleted": True},
        {"id": "c", "text": "Really?", "parent_id": "b"},
        {"id": "d", "text": "Lost", "parent_id": "nowhere"},
        POSTS[2] | {"label": 1},
        {"limit": {"track": 3}},
    ]
    corpus = load(save("posts.jsonl", "\n".join(map(json.dumps, POSTS + more))))
    assert (corpus.messages, corpus.sources, corpus.replies, corpus.waiting) == (9, 2, 1, 1)
    assert (corpus.edits, corpus.deletions, corpus.repeats, corpus.skipped.total()) == (1, 1, 1, 1)
    assert (corpus.labels, corpus.disputed) == ({"a": True}, [BIG])


def test_true_is_no_label(save):
    with pytest.raises(RumorwatchError, match=r"line 1: .* ambiguous"):
        load(save("posts.jsonl", '{"id": 1, "text": "Hm", "label": true}'))


def test_no_table_library_is_imported(save):
    script = "import sys, posts.dumps as d; d.load(sys.argv[1]); print(*sys.modules)"
    path = save("posts.jsonl", LINES[0])
    modules = subprocess.check_output([sys.executable, "-c", script, path], text=True).split()
    assert not {"pandas", "pyarrow", "numpy"} & set(modules)
