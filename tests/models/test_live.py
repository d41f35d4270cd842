from random import Random

import numpy as np
import pytest

from models import live
from models.live import Example, Learner
from models.scorer import score
from posts.post import Post
from posts.window import Window
from tests.stories import ruling, rulings, story, story_model

CLAIM = "Engineers found cracks in the Oskmere dam and the valley will be flooded tonight"
PARAPHRASE = "The valley could flood tonight, after cracks were discovered in the dam at Oskmere"
UNRELATED = [
    "Lovely evening for a walk with the dog",
    "The school concert is tonight at seven, so bring a friend",
    "Engineers are wanted for our new office in the city",
    "",
]


def example(text, rumor=True, minute=0, id_="claim"):
    return {id_: Example(Post(id_, text), ruling(rumor, minute))}


def examples(corpus):
    return {window.id: Example(window.source, said) for window, said in rulings(corpus)}


def taught(*changes):
    learner = Learner(story_model())
    for change in changes:
        learner.update(change)
        learner.adjust([CLAIM], np.array([0.5]))  # so that every step is fitted
    return learner


EVENT = story("oskmere", cues={True: ["thanks"], False: ["allegedly"]})
TEXTS = [CLAIM, PARAPHRASE, *UNRELATED, *(window.source.text for window in EVENT.windows)]
BEFORE = np.linspace(0.05, 0.95, len(TEXTS))


def answers(learner):
    return learner.adjust(TEXTS, BEFORE)


def test_with_no_labels_nothing_moves():
    assert answers(taught()) is BEFORE


@pytest.mark.parametrize(("rumor", "before"), [(True, 0.001), (True, 0.3), (False, 0.999)])
def test_one_label_takes_a_paraphrase_across_the_threshold(rumor, before):
    [after] = taught(example(CLAIM, rumor)).adjust([PARAPHRASE], np.array([before]))
    assert (after >= 0.5) == rumor


def test_labels_on_one_claim_leave_unrelated_posts_alone():
    learner = taught(example(CLAIM), example(PARAPHRASE, id_="again"))
    before = np.full(len(UNRELATED), 0.5)
    assert learner.adjust(UNRELATED, before) == pytest.approx(before, abs=0.02)


def test_it_learns_wording_that_the_model_gets_wrong():
    labelled = dict(list(examples(EVENT).items())[:40])
    later = [window.cut(0) for window in EVENT.windows[40:]]

    def right(learner):
        verdicts = score(later, story_model(), learner)
        return np.mean([(v.label == "rumor") == EVENT.labels[v.conversation_id] for v in verdicts])

    assert right(None) < 0.2
    assert right(taught(labelled)) > 0.8


def test_the_order_of_labels_does_not_matter():
    whole = examples(EVENT)
    steps = [{id_: whole[id_]} for id_ in Random(0).sample(list(whole), len(whole))]
    assert answers(taught(*steps, *steps[:5])) == pytest.approx(answers(taught(whole)), abs=1e-9)


def test_a_text_is_moved_the_same_alone_as_in_a_batch():
    learner = taught(examples(EVENT), example(CLAIM))
    alone = [learner.adjust([t], np.array([p]))[0] for t, p in zip(TEXTS, BEFORE, strict=True)]
    assert alone == pytest.approx(answers(learner), abs=1e-9)


@pytest.mark.parametrize("ending", [None, Example(None, ruling(True))], ids=["removed", "deleted"])
def test_an_example_that_is_gone_leaves_no_trace(ending):
    learner = taught(examples(EVENT), example(CLAIM, minute=99), {"claim": ending})
    assert np.array_equal(answers(learner), answers(taught(examples(EVENT))))
    assert learner.reviewer_label("claim") == ("rumor" if ending else None)


def test_a_correction_or_an_edit_replaces_the_example():
    for last in (example(CLAIM, rumor=False), example(UNRELATED[0])):
        assert np.array_equal(answers(taught(example(CLAIM), last)), answers(taught(last)))


def test_only_the_newest_labels_teach_and_an_older_one_returns(monkeypatch):
    monkeypatch.setattr(live, "MAX_TEACHING", len(EVENT.windows))
    learner = taught(example(CLAIM, minute=-1), examples(EVENT))
    assert np.array_equal(answers(learner), answers(taught(examples(EVENT))))
    assert learner.reviewer_label("claim") == "rumor"
    learner.update({"oskmere-7": None})
    assert answers(learner)[0] > 0.9


def test_the_model_is_asked_only_about_the_labels_that_teach(monkeypatch):
    asked = []
    monkeypatch.setattr(live, "MAX_TEACHING", 10)
    monkeypatch.setattr(live, "score", lambda ws, model: asked.append(len(ws)) or score(ws, model))
    many = {str(n): Example(Post(str(n), f"post {n}"), ruling(n % 2, n)) for n in range(100_000)}
    taught(many, example(CLAIM, minute=10**6))
    assert asked == [10, 1]


def test_odd_texts_and_certain_probabilities_stay_probabilities():
    odd = ["", "!!!", "\ud83d half \x00", "word " * 5000, "大坝今晚可能决堤", CLAIM]
    learner = taught(*(example(text, n % 2, id_=f"{n}") for n, text in enumerate(odd * 3)))
    for certain in (0.0, 1.0):
        after = learner.adjust(odd, np.full(len(odd), certain))
        assert ((after >= 0) & (after <= 1)).all()
    assert not len(learner.adjust([], np.zeros(0)))


def test_a_verdict_shows_the_reviewers_label():
    [verdict] = score([Window(Post("claim", CLAIM))], story_model(), taught(example(CLAIM)))
    assert (verdict.reviewer_label, verdict.label) == ("rumor", "rumor")
