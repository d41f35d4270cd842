import subprocess
import sys

import numpy as np
import pytest

from featurizers import encoder
from models import file
from models.reasons import explain
from models.scorer import score
from posts.errors import RumorwatchError
from posts.post import Author, Post
from posts.window import Window
from tests.threads import threads

CLAIM = Window(Post("1", "BREAKING: unconfirmed reports of a second gunman at the Varrow dam"))
CHATTER = Window(Post("2", "lol you are so right, i don't get it either"))
FRENCH = Window(Post("3", "Le barrage de Varrow est en feu et les habitants sont évacués"))


@pytest.fixture(scope="module")
def model():
    return file.load()


class Doubter:
    version = 7

    def reviewer_label(self, conversation_id):
        return "non-rumor" if conversation_id == CLAIM.id else None

    def adjust(self, texts, probabilities):
        return np.where([text == CLAIM.source.text for text in texts], 0.1, probabilities)


def test_a_claim_is_flagged_chatter_is_not_and_another_language_is_unscored(model):
    french, claim, chatter = score([FRENCH, CLAIM, CHATTER], model)
    assert (claim.label, chatter.label, french.label) == ("rumor", "non-rumor", "unscored")
    assert french.probability is french.model_probability is None
    assert explain(FRENCH, model).words == []


def test_the_encoder_is_spared_where_the_wording_is_sure(model, monkeypatch):
    monkeypatch.setattr(encoder, "_vectors", None)
    [verdict] = score([CHATTER], model)
    assert verdict.scores["story"] is verdict.scores["framing"] is None


def test_the_learner_has_a_share_only_where_it_moved_the_probability(model):
    moved, still = score([CLAIM, CHATTER], model, Doubter())
    assert (moved.probability, moved.reviewer_label, moved.labels_version) == (0.1, "non-rumor", 7)
    assert moved.model_probability == score([CLAIM], model)[0].probability
    assert sum(moved.shares.values()) == pytest.approx(np.log(1 / 9), abs=1e-4)
    assert "labels" not in still.shares


def test_the_author_is_the_handle_or_else_the_id(model):
    authors = Author(id="7", handle="ada"), Author(id="7"), None
    windows = [Window(Post("1", "the dam", author=author)) for author in authors]
    assert [verdict.author for verdict in score(windows, model)] == ["ada", "7", None]


def test_an_override_of_weights_is_a_new_version(model):
    window = threads(1)[0][0]
    changed = model.with_weights({"author": 0, "text": 2 * model.weights()["text"]})
    [before], [after] = score([window], model), score([window], changed)
    assert changed.version != model.version
    assert after.shares["author"] == 0 != before.shares["author"]
    assert after.shares["text"] == pytest.approx(2 * before.shares["text"], abs=1e-5)
    assert changed.with_weights({"author": 0.5}).weights()["author"] == 0.5


def test_an_override_of_the_threshold_moves_the_label(model):
    assert score([CHATTER], model, threshold=0)[0].label == "rumor"


def test_a_bad_override_is_refused(model):
    with pytest.raises(RumorwatchError, match="no member 'colour'"):
        model.with_weights({"colour": 1})
    with pytest.raises(RumorwatchError, match="between"):
        model.with_weights({"text": float("nan")})


def test_reasons_name_words_author_facts_and_replies(model):
    replies = Post("4", "is this confirmed? source?"), Post("5", "thank you, so beautiful")
    source = Post("1", CLAIM.source.text, author=Author(followers=40, verified=False))
    reasons = explain(Window(source, replies), model)
    assert {"breaking:", "unconfirmed", "reports"} & {r.text for r in reasons.words if r.effect > 0}
    assert {reason.text for reason in reasons.author} == {"followers: 30 to 100", "verified: no"}
    effects = {reason.text: reason.effect for reason in reasons.replies}
    assert effects[replies[0].text] > 0 > effects[replies[1].text]
    assert sum(effects.values()) == pytest.approx(reasons.shares["replies"], abs=1e-3)


def test_scoring_imports_no_training_library():
    script = """
import sys
from models import file, scorer
from posts.post import Post
from posts.window import Window
model = file.load()
model.prepare()
scorer.score([Window(Post("1", "The dam is on fire"), (Post("2", "How awful"),))], model)
print(sorted({"nltk", "pandas", "scipy", "sklearn", "tensorflow"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
