import numpy as np
import pytest
from msgspec.structs import replace

from models.adaptation import adapt
from models.member import Examples
from models.packing import pack
from models.papers import embedding
from models.papers.options import Options
from models.papers.system import System
from models.preset import check_options
from models.reasons import explain
from models.scorer import score
from models.training import train
from posts.errors import RumorwatchError
from posts.window import Window
from tests.papers import fitted, options, trained
from tests.threads import threads

WINDOWS, LABELS, _ = threads(60, seed=1)


def test_the_four_networks_have_the_papers_weight_counts():
    text, *others = trained("feature-ensemble").members.values()
    networks = [text.network, *(member.head.learner for member in others)]
    assert [network.trainable_weights for network in networks] == [526_721, 5_441, 1_073, 4_481]


@pytest.mark.parametrize(("preset", "width"), [("cnn-swarm", 269), ("lstm-swarm", 113)])
def test_the_swarm_chooses_among_the_papers_hybrid_features(preset, width):
    columns = trained(preset).members["hybrid"].head.columns
    assert 0 < len(columns.kept) < len(columns.means) == width


def test_the_weibo_stack_keeps_16_of_27_features():
    columns = trained("weibo-stack").members["svm"].head.columns
    assert (len(columns.kept), len(columns.means)) == (16, 27)


def test_the_verdict_is_the_ensembles_own_and_reactions_wait_for_a_reply():
    window = next(window for window in WINDOWS if window.replies)
    answered, alone = score([window, window.cut(0)], trained("feature-ensemble"))
    assert answered.probability == answered.scores["ensemble"] != alone.probability
    assert answered.scores["reactions"] is not alone.scores["reactions"] is None


def test_reasons_reach_through_the_ensemble():
    reasons = explain(WINDOWS[LABELS.index(True)], trained("feature-ensemble"))
    assert reasons.words[0].effect > 0
    assert reasons.author


def test_an_ensemble_can_be_adapted_to_new_labels():
    adapted = adapt(trained("weibo-stack"), WINDOWS, np.array(LABELS))
    assert adapted.weights()["ensemble"] > 0.3
    assert "local text" in adapted.members


def test_the_ensemble_learns_from_scores_of_posts_that_its_members_had_not_seen():
    scored = []

    class Spy:
        def __init__(self, examples, seed, options):
            self.seen = {window.id for window in examples.windows}

        def log_odds(self, windows):
            scored.extend((window.id, window.id in self.seen) for window in windows)
            return np.zeros(len(windows))

    labels = np.array(LABELS)
    System({"spy": Spy}, "logistic").fit(Examples(WINDOWS, labels, labels), 0, Options())
    assert sorted(scored) == sorted((window.id, False) for window in WINDOWS)


def test_a_seed_repeats_a_network_and_another_seed_does_not():
    again, other = (fitted("cnn-swarm", seed) for seed in (0, 1))
    assert trained("cnn-swarm").version == again.version != other.version


def test_with_no_file_of_vectors_the_encoder_gives_every_word_one():
    texts = [["flood", "dam", "ferry", "river"]] * 2
    flood, flooding, violin = embedding.embedding(texts, None, 200)(["flood", "flooding", "violin"])
    assert flood.shape == (200,)
    assert np.linalg.norm(flood - flooding) < np.linalg.norm(flood - violin)


def test_a_model_keeps_the_vectors_but_no_word_and_no_path():
    content = pack(trained("attention-lstm-text"))
    assert not any(word in content for word in (b"evacuated", b"t0-10", b"words.vec"))


def test_vectors_for_other_words_are_refused(tmp_path):
    (tmp_path / "other.vec").write_text("hund 1 2\nkatze 3 4\n")
    with pytest.raises(RumorwatchError, match="none of the words"):
        train(WINDOWS, LABELS, preset="attention-lstm", options=Options(tmp_path / "other.vec"))


@pytest.mark.parametrize(
    ("preset", "strip", "field"),
    [
        ("weibo-stack", lambda w: w, "author_mutual_followers"),
        ("feature-ensemble", lambda w: w.cut(0), "replies"),
        ("attention-lstm", lambda w: Window(replace(w.source, author=None)), "author_followers"),
    ],
)
def test_a_preset_names_the_field_that_the_data_lacks(preset, strip, field):
    with pytest.raises(RumorwatchError, match=f"needs `{field}`"):
        train(list(map(strip, WINDOWS)), LABELS, preset=preset, options=options())


@pytest.mark.parametrize(
    ("given", "preset", "cause"),
    [
        (Options(), "weibo-stack", "give --lexicon"),
        (Options(classifier="svm"), "feature-ensemble", "no use for --classifier"),
        (Options(classifier="oracle"), "cnn-swarm", "No classifier is named 'oracle'. Try: svm"),
    ],
)
def test_options_must_suit_the_preset(given, preset, cause):
    with pytest.raises(RumorwatchError, match=cause):
        check_options(given, preset)
