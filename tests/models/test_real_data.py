"""Accuracy on PHEME. `make verify` has the full figures; these guard against a regression."""

import json
from random import Random

import pytest
from typer.testing import CliRunner

from models.candidate import propose
from models.evaluation.metrics import measure
from models.evaluation.playback import Reviewer, play
from models.evaluation.splits import by_events
from models.evaluation.trials import labelled, trained
from models.gate import Division, judge
from posts.dumps import Corpus
from posts.window import reply_order
from rumorwatch.cli import app
from tests.stories import rulings


def test_folds_reach_the_published_accuracy(pheme):
    arguments = ["evaluate", str(pheme), "--preset", "light", "--protocol", "folds", "--json"]
    figures = json.loads(CliRunner().invoke(app, arguments, catch_exceptions=False).stdout)
    assert figures["posts"] == 5802
    assert figures["accuracy"] >= 0.875


@pytest.fixture(scope="module")
def new_event(pheme):
    """A model that never saw the event, and the event in time order."""
    splits = by_events(labelled([pheme]), Corpus())
    [trial] = trained([split for split in splits if "germanwings" in split.name], "light")
    trial.test.windows.sort(key=lambda window: reply_order(window.source))
    return trial


def test_labels_lift_first_verdicts_even_when_a_tenth_are_wrong(new_event):
    none, noisy = (play([new_event], Reviewer(share, mistakes=0.1)) for share in (0, 1))
    assert measure(noisy)["macro_f1"] > measure(none)["macro_f1"] + 0.03


def test_an_events_earlier_labels_promote_a_model_that_is_better_on_its_later_posts(new_event):
    labels = rulings(new_event.test)
    decision = propose(new_event.model, labels[:234])
    assert decision.promote, decision.reason
    later = judge(new_event.model, decision.candidate, Division([], labels[234:])).figures
    assert later["candidate_log_loss"] < later["current_log_loss"]


@pytest.mark.parametrize("seed", range(3))
def test_shuffled_labels_promote_nothing(new_event, seed):
    windows, said = zip(*rulings(new_event.test), strict=True)
    shuffled = list(zip(Random(seed).sample(windows, len(windows)), said, strict=True))
    assert not propose(new_event.model, shuffled).promote
