from datetime import timedelta

import pytest
from msgspec.structs import replace

from models.evaluation.playback import Reviewer, play
from models.evaluation.predictions import at_replies
from models.evaluation.trials import Trial
from models.live import Learner
from models.scorer import score
from posts.window import Window
from tests.fiction import START
from tests.stories import story, story_model


def played(corpus, reviewer):
    return play([Trial("test", story_model(), corpus)], reviewer)["probability"].tolist()


def test_with_no_labels_a_first_verdict_is_that_of_the_source_alone():
    corpus = story("oskmere")
    alone = at_replies([Trial("test", story_model(), corpus)], 0)["probability"].tolist()
    assert played(corpus, Reviewer(0)) == alone


def test_a_first_verdict_knows_exactly_the_labels_that_had_arrived():
    corpus, reviewer = story("oskmere", size=30), Reviewer(0.6, timedelta(minutes=7))
    reviews = {w.id: reviewer.review(w.source, corpus.labels[w.id]) for w in corpus.windows}
    expected = []
    for window in corpus.windows:
        now, learner = window.source.created_at, Learner(story_model())
        learner.update(
            {id_: it for id_, it in reviews.items() if it and it.ruling.labelled_at <= now}
        )
        expected.append(score([window.cut(0)], story_model(), learner)[0].probability)
    assert played(corpus, reviewer) == pytest.approx(expected, abs=1e-6)


def test_a_post_never_sees_its_own_label_even_with_no_delay():
    corpus, reviewer = story("oskmere", size=12), Reviewer(1, timedelta(0))
    corpus.windows = [Window(replace(w.source, created_at=START)) for w in corpus.windows]
    before = played(corpus, reviewer)
    corpus.labels["oskmere-6"] ^= True
    after = played(corpus, reviewer)
    assert after[:7] == before[:7]
    assert after[7:] != before[7:]


def test_one_events_labels_do_not_reach_another():
    both = played(story("oskmere", "tarn", size=20), Reviewer(1))
    assert both[20:] == played(story("tarn", size=20), Reviewer(1))
