"""Mistakes that `label` and `retrain` catch before they reach any service."""

import pytest

from posts.errors import RumorwatchError
from tests.harness import run
from tests.stories import story, write_table


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("retrain --base bare.csv", "bare.csv has no labelled post"),
        ("retrain --every 0s", "longer than zero"),
        ("label --file bare.csv --veracity debunked", "go with one id"),
    ],
)
def test_a_mistake_is_named(tmp_path, monkeypatch, command, cause):
    monkeypatch.chdir(tmp_path)
    write_table(story("tarn", size=6), tmp_path / "bare.csv", without=["label"])
    with pytest.raises(RumorwatchError, match=cause):
        run(*command.split())


def test_a_user_with_no_login_name_is_asked_for_a_labeler(monkeypatch):
    def nameless():
        raise KeyError("getpwuid(): uid not found: 4321")

    monkeypatch.setattr("getpass.getuser", nameless)
    with pytest.raises(RumorwatchError, match="pass --labeler"):
        run("label", "p1", "rumor", env={"RUMORWATCH_LABELER": None})
