import pytest

from posts.errors import RumorwatchError
from posts.post import Alias, Author, Deletion, Post, Repost
from streams.ingest.gate import admit
from streams.ingest.watch import Watch


@pytest.mark.parametrize(
    ("keyword", "text", "found"),
    [
        ("dam", "The DAM, they say", True),
        ("dam", "No damage in Rotterdam", False),
        ("dam", "Look #dam", True),
        ("#dam", "The dam", False),
        ("varrow  dam", "Varrow\ndam", True),
        ("c++", "On C++ today", True),
        ("straße", "STRASSE gesperrt", True),
        ("mayor's", "The mayor’s word", True),
        ("地震", "据说发生地震了", True),
        ("dam", "これはdamです", True),
    ],
)
def test_keywords_are_whole_words_in_any_case(keyword, text, found):
    assert Watch([keyword]).matches(Post("1", text)) is found


def test_a_keyword_or_an_account_chooses_and_a_language_narrows():
    watch = Watch(["dam"], ["@Quill1"], ["en-GB"])
    quill = Author(id="7", handle="QUILL1")
    assert watch.matches(Post("1", "Lunch", author=quill, language="en-US"))
    assert watch.matches(Post("1", "Varrow dam"))
    assert not watch.matches(Post("1", "Lunch", language="en"))
    assert not watch.matches(Post("1", "Varrow dam", author=quill, language="nl"))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({}, "say what to watch"),
        ({"languages": ["en"]}, "say what to watch"),
        ({"keywords": [" "]}, "blank"),
        ({"keywords": ["dam"], "everything": True}, "not both"),
        ({"keywords": ["dam"], "languages": ["English"]}, "not a language tag"),
    ],
)
def test_nobody_gets_the_firehose_by_accident(given, cause):
    with pytest.raises(RumorwatchError, match=cause):
        Watch(**given)


def test_whatever_hangs_from_a_match_passes():
    payloads = [
        [Post("2", "It overtook its source", parent_id="1", language="nl")],
        [Post("1", "Varrow dam"), Alias("1b", "1")],
        [Post("3", "Deeper", parent_id="2")],
        [Repost("4", "1b")],
        [Deletion("4")],
        [Post("5", "Varrow dam", parent_id="unseen")],
        [Deletion("5")],
    ]
    assert admit(payloads, Watch(["dam"], languages=["en"]), set()) == [True] * 5 + [False] * 2
