from datetime import timedelta
from math import log

import pytest
from msgspec.structs import replace

from featurizers.papers import weibo
from featurizers.papers.cleaning import cleaned
from featurizers.papers.lexicon import Lexicon
from featurizers.papers.linguistic import linguistic
from featurizers.papers.metadata import metadata
from featurizers.papers.places import FAR, distance
from featurizers.papers.reactions import reactions
from posts.post import Author, Post
from posts.window import Window
from tests.fiction import START

LEXICON = Lexicon({"高兴": 1, "不高兴": -1, "可怕": -1, "高": 1, "高度": 0})
EMPTY = Window(Post("1", ""))


def test_cleaning_leaves_only_words_that_carry_meaning():
    text = "@ann The govt won't say why 3 ppl fled Varrow's fire 🔥 #varrow https://example.test/a"
    assert cleaned(text) == ("government", "say", "people", "fled", "varrow", "fire")


def test_the_tables_have_the_papers_sizes():
    sizes = [len(table(EMPTY)) for table in (metadata, reactions, linguistic)]
    assert [*sizes, len(weibo.weibo(EMPTY, LEXICON))] == [27, 7, 13, 24 + 3]


def test_what_a_platform_does_not_say_is_missing():
    for features in (metadata(EMPTY), linguistic(EMPTY), weibo.weibo(EMPTY, LEXICON)):
        assert features["reposts"] is features["author's followers"] is None
    assert set(reactions(EMPTY).values()) == {None}


def test_ages_end_at_the_newest_post_of_the_window():
    author = Author(created_at=START - timedelta(days=10))
    source = Post("1", "@ann $VRW #dam #flood http://x.test", created_at=START, author=author)
    features = metadata(Window(source, (Post("2", "", created_at=START + timedelta(days=1)),)))
    assert (features["post age in minutes"], features["author's account age"]) == (1_440, 11)
    assert features["author's days from joining to posting"] == 10
    assert [features[name] for name in ("mentions", "cashtags", "hashtags", "links")] == [
        1,
        1,
        2,
        1,
    ]


def test_reactions_are_lemmatised_weighted_and_averaged():
    # TextBlob gives "hate" -0.8, and does not know "hates".
    replies = Post("2", "@ann She hates it #dam", reposts=1, likes=3), Post("3", "Where?")
    expected = [0.5, 1.5, -0.4, 0.5, -1.2, -0.4, -1.6]
    assert list(reactions(Window(EMPTY.source, replies)).values()) == pytest.approx(expected)


def test_support_denial_and_questions():
    features = linguistic(Window(Post("1", "Confirmed? It isn't, it is a hoax. Nothing more")))
    names = "asks a question", "supportive words", "denial words"
    assert [features[name] for name in names] == [True, 1, 2]


def test_the_longest_entry_of_the_lexicon_is_the_word():
    assert LEXICON.count("他不高兴，这个高度很可怕，我很高兴") == (1, 2)


@pytest.mark.parametrize(
    ("replies", "consistent"),
    [(["可怕", "转发"], True), (["可怕可怕可怕", "高兴", "高兴"], False), ([], None)],
)
def test_each_reply_has_one_vote_on_emotional_consistency(replies, consistent):
    window = Window(Post("1", "太可怕了"), tuple(Post("2", text) for text in replies))
    assert weibo.consistency(window, LEXICON) is consistent


def test_credibility_follows_its_documented_formula():
    author = Author(None, "青岚", "记者", True, 109, 9, 90, has_location=True)
    author = replace(author, mutual_followers=9, gender="f")
    assert weibo.credibility(author) == pytest.approx(log(11) + log(100) / 10 + 2)
    assert weibo.credibility(replace(author, default_avatar=True, verified=False)) < 3


@pytest.mark.parametrize(
    ("home", "text", "kilometres"),
    [
        ("北京 东城区", "上海下雪了，北京没有", pytest.approx(1_070, abs=20)),
        ("广东", "深圳下雪了", 0),
        ("广东", "下雪了", 0),
        ("广东", "纽约下雪了", FAR),
        ("海外 美国", "深圳下雪了", FAR),
        ("其他", "深圳下雪了", FAR),
        (None, "深圳下雪了", None),
    ],
)
def test_regional_correlation(home, text, kilometres):
    assert distance(home, text) == kilometres
