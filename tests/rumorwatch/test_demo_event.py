from importlib.resources import files

from posts.dumps import load


def test_the_bundled_event_shows_each_kind_of_message():
    corpus = load(str(files("rumorwatch") / "demo/event.jsonl"))
    assert (corpus.sources, corpus.replies, corpus.edits, corpus.deletions) == (23, 144, 1, 2)
    assert len(corpus.labels) == corpus.sources
    assert set(corpus.labels.values()) == {True, False}
    assert {window.source.language for window in corpus.windows} == {"en", "es"}
    assert corpus.rejected == []
