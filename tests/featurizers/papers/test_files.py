"""The files that a user brings: word vectors and an emotion lexicon."""

import gzip

import pytest

from featurizers.papers import vectors
from featurizers.papers.lexicon import read_lexicon
from featurizers.papers.vectors import read_vectors
from posts.errors import RumorwatchError

GLOVE = "dam 0.5 -1 2e0\nFerry 1 2 3\nferry 9 9 9\n. . . 0 0 0\ncafé 0 0.25 0\n"
DUTIR = "词语, 词性种类, 强度, 极性, 辅助情感分类, 强度, 极性, ,\n"


@pytest.fixture
def saved(tmp_path):
    def write(content, name="file.txt"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "content",
    [
        GLOVE,
        "5 3\n" + GLOVE.replace("\n", " \n"),
        "\ufeff5 3\r\n\r\n" + GLOVE.replace("\n", "\r\n").replace(" ", "\t"),
        gzip.compress(GLOVE.encode(), mtime=0),
    ],
    ids=["glove", "fasttext", "windows", "gzip"],
)
def test_vectors_are_read(saved, content):
    read = {word: vector.tolist() for word, vector in read_vectors(saved(content)).items()}
    assert read == {"dam": [0.5, -1, 2], "ferry": [1, 2, 3], "café": [0, 0.25, 0]}


def test_past_the_commonest_words_only_the_wanted_are_kept(saved, monkeypatch):
    monkeypatch.setattr(vectors, "COMMON", 1)
    assert list(read_vectors(saved(GLOVE), {"café"})) == ["dam", "café"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "holds no word vectors"),
        ("dam 1 2 3\nferry 1 2", "line 2: expected a word and 3 numbers"),
        ("dam 1 2\nferry 1 2 3", "line 2"),
        ("dam 1 2\nferry 1 nan", "line 2"),
        ("dam 0,5 1,5", "line 1"),
        ("dam,1,2", "line 1"),
        (GLOVE.encode("utf-16"), "line 1.*UTF-8"),
        (b"\xba\x16\x4f\x2f\x0c\x00", r"use its \.vec file"),
    ],
)
def test_bad_vectors_name_the_cause(saved, content, cause):
    with pytest.raises(RumorwatchError, match=cause):
        read_vectors(saved(content))


@pytest.mark.parametrize(
    "content",
    [
        DUTIR
        + "欢畅, adj, 5, 1.0, NB, 1, 2.0, ,\n惊惶, adj, 7, 2.0, , , , ,\n寻常, adj, 1, 0.0,,,,,",
        "Word;Polarity\n欢畅;positive\n惊惶;Negative\n寻常;neutral\n欢畅;negative\n",
        "word,polarity\n欢畅,1\n惊惶,-1\n寻常,0\n",
    ],
)
def test_a_word_has_its_first_polarity(saved, content):
    assert read_lexicon(saved(content, "words.csv")).polarities == {
        "欢畅": 1,
        "惊惶": -1,
        "寻常": 0,
    }


def test_a_word_may_hold_the_name_of_dutirs_column(saved):
    assert read_lexicon(saved("Word,Polarity\n积极性,1\n")).polarities == {"积极性": 1}


def test_a_rare_misprint_is_passed_over_with_a_warning(saved, caplog):
    lexicon = read_lexicon(saved("word,polarity\n惊惶,7\n" + "欢畅,1\n" * 200))
    assert lexicon.polarities == {"欢畅": 1}
    assert "line 2" in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("word,score\n欢畅,1", "no `polarity` column"),
        ("word,polarity\n欢畅,0.8", "line 2 needs a word and a polarity"),
        ("word,polarity\n", "no table of words"),
        ((DUTIR + "欢畅,adj,5,1").encode("gbk"), "not UTF-8"),
    ],
)
def test_a_bad_lexicon_names_the_cause(saved, content, cause):
    with pytest.raises(RumorwatchError, match=cause):
        read_lexicon(saved(content))
