from random import Random

import numpy as np
import pytest
from msgspec.structs import replace

from models import candidate, gate
from models.candidate import propose
from models.evaluation.overlap import merge
from models.evaluation.splits import select
from models.file import to_bytes
from models.gate import divide, is_rumor, judge
from posts.dumps import Corpus
from posts.post import Post
from posts.window import Window
from tests.stories import ANSWERS, ruling, rulings, story, story_model


def told_by_replies(event, size=300):
    """Only the replies give the class away, which the live learner cannot see."""
    corpus = story(event, size=size, cues={True: ["news"], False: ["news"]})
    said = {True: "pics or it never happened", False: ANSWERS[False]}
    corpus.windows = [
        Window(w.source, (Post(f"{w.id}-r", said[corpus.labels[w.id]], w.id),))
        for w in corpus.windows
    ]
    return corpus


EVENT = told_by_replies("oskmere")


def ids(labelled):
    return [window.id for window, _ in labelled]


@pytest.fixture(scope="module")
def decision():
    return propose(story_model(), rulings(EVENT))


def test_labels_that_teach_something_promote_the_very_model_that_was_judged(decision):
    assert decision.promote, decision.reason
    division = divide(story_model(), rulings(EVENT))
    assert decision.candidate.trained_on(ids(division.earlier)).all()
    assert not decision.candidate.trained_on(ids(division.held_out)).any()
    figures = judge(story_model(), decision.candidate, division).figures
    assert figures.items() <= decision.figures.items()


def test_the_order_of_labels_does_not_matter(decision):
    assert propose(story_model(), rulings(EVENT)[::-1]).candidate.version == (
        decision.candidate.version
    )


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_promote_nothing(seed):
    corpus = story("oskmere", size=300)
    shuffled = Random(seed).sample(list(corpus.labels.values()), 300)
    corpus.labels = dict(zip(corpus.labels, shuffled, strict=True))
    refusal = propose(story_model(), rulings(corpus))
    assert refusal.candidate
    assert not refusal.promote
    assert "a constant guess" in refusal.reason


def test_a_model_does_not_beat_itself():
    division = divide(story_model(), rulings(story("oskmere", size=200)))
    finding = judge(story_model(), story_model(), division)
    assert not finding.passed
    assert "does not beat the current model" in finding.reason


@pytest.mark.parametrize(
    "labelled",
    [
        [],
        rulings(EVENT)[:99],
        [(window, ruling(True)) for window in EVENT.windows],
        rulings(story("varrow", "quillport")),
    ],
    ids=["none", "few", "one class", "all trained on"],
)
def test_too_few_labels_give_no_candidate(labelled):
    refusal = propose(story_model(), labelled)
    assert (refusal.candidate, refusal.promote) == (None, False)
    assert refusal.reason.startswith("Too few labels")


def test_the_newest_unseen_labels_are_held_out_with_their_near_duplicates():
    def copy(window, id_):
        return Window(Post(id_, f"RT @someone: {window.source.text}"))

    seen = story("varrow").windows[0]
    labelled = [
        *rulings(EVENT)[:100],
        (copy(EVENT.windows[99], "old copy"), ruling(True, -1)),
        (seen, ruling(True, 500)),
        (copy(seen, "copy of seen"), ruling(True, 501)),
    ]
    held_out = ids(divide(story_model(), labelled).held_out)
    assert held_out == ["old copy", *ids(labelled[51:100])]


def test_a_file_sorted_by_class_still_holds_out_both():
    by_class = Corpus(sorted(EVENT.windows, key=lambda w: EVENT.labels[w.id]), EVENT.labels)
    rumor = is_rumor(divide(story_model(), rulings(by_class)).held_out)
    assert np.bincount(rumor).min() == gate.MIN_PER_CLASS


def test_retraining_again_replaces_the_local_members(decision):
    later = rulings(told_by_replies("tarn"))
    again, fresh = (
        propose(model, later).candidate for model in (decision.candidate, story_model())
    )
    assert again.members.keys() == decision.candidate.members.keys()
    # With the stacker set aside, nothing of the first event's posts is left.
    rest = {name: getattr(fresh, name) for name in ("stacker", "card", "training_ids")}
    assert to_bytes(replace(again, **rest)) == to_bytes(fresh)


def test_a_base_neither_overrides_a_label_nor_brings_in_a_held_out_post(monkeypatch):
    fitted = []
    monkeypatch.setattr(candidate, "fit", lambda corpus, *_: fitted.append(corpus) or story_model())
    base = merge([story("tarn"), select(EVENT, [True] * 300)])
    base.labels["oskmere-0"] ^= True
    base.windows.append(Window(Post("copy", EVENT.windows[-1].source.text)))
    base.labels["copy"] = True
    propose(story_model(), rulings(EVENT), base)
    earlier = {id_: EVENT.labels[id_] for id_ in ids(divide(story_model(), rulings(EVENT)).earlier)}
    assert fitted[0].labels == story("tarn").labels | earlier


def test_a_base_refits_every_member():
    refit = propose(story_model(), rulings(EVENT), story("tarn"))
    assert refit.promote, refit.reason
    assert refit.candidate.members.keys() == story_model().members.keys()
    assert refit.candidate.trained_on(["tarn-0", "varrow-0"]).tolist() == [True, False]
