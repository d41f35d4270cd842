from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from textblob import TextBlob

from featurizers.author import author_facts
from featurizers.hashing import distinct, pair_hashes
from featurizers.language import language
from featurizers.polarity import polarity
from featurizers.replies import reply_terms
from featurizers.text import normalize, tokens, without_addressees, words
from posts.post import Author, Post
from tests.fiction import START


def test_a_text_has_one_spelling():
    text = "It’s  ON fire &amp; @Ada_1 knows https://t.co/x"
    assert normalize(text) == "it's on fire & @ knows url"
    assert words("it's 9pm, 大坝!") == ["it's", "9pm", ",", "大", "坝", "!"]


_PIECES = "It’s URL @a.b https://t.co/x &amp; &#32; & amp ΟΔΟΣ 大坝 ' . 9"


@given(st.lists(st.sampled_from([*_PIECES.split(), " ", "\n", "\r", "\xa0"]) | st.text(max_size=3)))
def test_a_text_is_tokenized_the_same_piece_by_piece_as_whole(pieces):
    text = "".join(pieces)
    assert tokens(text) == words(normalize(text))


@given(st.lists(st.integers(0, 9)))
def test_distinct_values_come_in_order(values):
    assert distinct(np.array(values)).tolist() == sorted(set(values))


def test_only_the_opening_mentions_are_addressees():
    assert without_addressees(".@ada @bo.bsky.social ask @cy") == "ask @cy"


def test_pairs_ignore_order_and_repeats():
    assert len(set(pair_hashes("abc"))) == 3
    assert set(pair_hashes("cabba")) == set(pair_hashes("abc"))


@pytest.mark.parametrize(
    "text",
    ["What a very good day!", "That is not true", "Awful, horrible news", "The dam", "never good"],
)
def test_polarity_is_textblobs(text):
    assert polarity(words(normalize(text))) == pytest.approx(TextBlob(text).sentiment.polarity)


_WORDS = "a is dam varrow not no very really sadly good awful !"


@given(st.lists(st.sampled_from(_WORDS.split())))
def test_so_is_that_of_any_run_of_negations_and_fillers(words):
    assert polarity(words) == pytest.approx(TextBlob(" ".join(words)).sentiment.polarity)


def test_a_replys_terms_include_its_polarity():
    assert "polarity: -2" in reply_terms("@ada awful")


def test_only_known_fields_give_facts():
    assert author_facts(None, START) == author_facts(Author(id="1", handle="ada"), START) == []
    author = Author(followers=0, verified=False, created_at=START - timedelta(days=45))
    facts = ["followers: under 1", "days since joining: 30 to 100", "verified: no"]
    assert author_facts(author, START) == facts


@pytest.mark.parametrize(
    ("text", "tag", "expected"),
    [
        ("The dam is on fire", None, "en"),
        ("The dam is on fire", "en-GB", "en"),
        ("They say that the dam is on fire", "de", "en"),
        ("Je suis Varrow: the town is in mourning", "en", "en"),
        ("Le barrage est en feu et les gens sont partis", None, "fr"),
        ("Le barrage est en feu et les gens sont partis", "en", "fr"),
        ("Der Damm ist nicht sicher", "und", "de"),
        ("Pato palaa", "fi", "fi"),
        ("据说大坝已经倒塌了", None, "zh"),
        ("Плотина горит", "uk", "uk"),
        ("Плотина горит", "en", "ru"),
        ("𝐁𝐑𝐄𝐀𝐊𝐈𝐍𝐆 🔥 the dam", None, "en"),
        ("https://example.org 🔥", "zxx", None),
    ],
)
def test_language(text, tag, expected):
    assert language(Post("1", text, language=tag)) == expected
