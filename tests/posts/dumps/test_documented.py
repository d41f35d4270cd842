"""The examples in docs/formats.md."""

import re
from pathlib import Path

from posts.dumps import load, read_labels

PAGE = Path(__file__).parents[3] / "docs" / "formats.md"
MESSAGES, TABLE, LABELS = re.findall(r"```\w+\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)


def test_the_messages(save):
    [window] = load(save("posts.jsonl", MESSAGES)).windows
    assert (window.source.text, window.replies) == ("The old ferry terminal is on fire", ())
    assert window.source.author.followers == 640


def test_the_table_and_the_label_file(save):
    corpus = load(save("posts.csv", TABLE))
    assert (corpus.labels, corpus.replies) == ({"p1": True}, 1)
    [label] = read_labels(save("labels.csv", LABELS))
    assert (label.conversation_id, label.label) == ("p1", "rumor")
