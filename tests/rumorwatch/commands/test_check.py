import json

import pytest

from posts.errors import RumorwatchError
from rumorwatch.commands.check import check

LINES = """\
{"id": "a", "text": "The quay is on fire", "label": "rumor", "event": "quay\\u001b[2J"}
{"id": "b", "text": "Source?", "parent_id": "a"}
{"id": "c", "text": "Lost", "parent_id": "nowhere"}
{"limit": {"track": 3}}
{"id": "d"}
{"id": "e"}
"""


@pytest.fixture
def dump(tmp_path):
    path = tmp_path / "posts.jsonl"
    path.write_text(LINES)
    return path


def test_it_says_what_is_left_out_and_where(dump, capsys):
    check(dump)
    said = " ".join(capsys.readouterr().out.split())
    assert "sources 1 1 rumor, 0 non-rumor, 0 unlabelled" in said
    assert "waiting 1 " in said
    assert "skipped 1 " in said
    assert f"2 × it has no text ({dump}, line 5)" in said
    assert "\x1b" not in said


def test_as_json_it_lists_every_rejection(dump, capsys):
    check(dump, as_json=True)
    facts = json.loads(capsys.readouterr().out)
    assert (facts["messages"], facts["sources"], facts["replies"]) == (6, 1, 1)
    assert [it["origin"] for it in facts["rejected"]] == [f"{dump}, line 5", f"{dump}, line 6"]


def test_a_dump_with_nothing_to_score_fails_after_the_report(dump, capsys):
    dump.write_text('{"id": "d"}')
    with pytest.raises(RumorwatchError, match="no source post"):
        check(dump)
    assert "it has no text" in capsys.readouterr().out
