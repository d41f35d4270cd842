import numpy as np
import pytest
from scipy.stats import pointbiserialr

from models.papers import network
from models.papers.classifiers import CLASSIFIERS, SUREST, Classifier, estimator
from models.papers.columns import Columns
from models.papers.inputs import Inputs
from models.papers.selection import chi_square, point_biserial, strongest, swarm
from models.stacker import sigmoid

RANDOM = np.random.default_rng(0)
LABELS = RANDOM.random(1_000) < 0.4
NUMBERS = RANDOM.normal(size=(1_000, 12))
NUMBERS[:, 3] += 1.5 * LABELS
NUMBERS[:, 7] -= 2.0 * LABELS
NUMBERS[:, 9] = 5


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_stored_classifier_answers_as_scikit_learn_does_and_is_repeatable(name):
    seen, labels, unseen = NUMBERS[:200].astype(np.float32), LABELS[:200], NUMBERS[200:250]
    stored, again = (Classifier.fit(name, seen, labels, 0) for _ in range(2))
    expected = estimator(name, 0).fit(seen, labels).predict_proba(unseen)[:, 1]
    assert sigmoid(stored.log_odds(unseen)) == pytest.approx(
        expected.clip(1 - SUREST, SUREST), abs=1e-3
    )
    assert stored.onnx == again.onnx


@pytest.mark.parametrize("test", [point_biserial, chi_square])
def test_the_telling_columns_are_chosen_whichever_way_they_point(test):
    assert Columns.fit(NUMBERS, LABELS, 0, strongest(2, test)).kept.tolist() == [7, 3]


def test_point_biserial_is_the_textbook_coefficient():
    standard = Columns.fit(NUMBERS, LABELS, 0)(NUMBERS)
    expected = pointbiserialr(LABELS, NUMBERS[:, 3]).statistic
    assert point_biserial(standard, LABELS)[3] == pytest.approx(expected)


def test_chi_square_sees_a_rare_flag():
    flag = (LABELS & (np.arange(1_000) % 10 == 0)) * 1.0
    assert chi_square(flag[:, None], LABELS)[0] > 30


def test_the_swarm_keeps_the_telling_columns_and_drops_some_noise():
    kept = set(Columns.fit(NUMBERS, LABELS, 0, swarm).kept)
    assert {3, 7} <= kept < set(range(12))


def test_missing_and_absurd_numbers_stay_within_bounds():
    columns = Columns.fit(np.array([[1, np.nan, 5], [3, np.nan, 5]]), np.array([0, 1]), 0)
    assert columns(np.array([[np.nan, 1, 9], [1e30, 1, 9]])).tolist() == [[0, 0, 0], [10, 0, 0]]


def test_training_never_sees_the_inner_split_and_stops_when_it_no_longer_improves():
    asked = []

    class Watched(Inputs):
        def groups(self, rows, random=None):
            asked.append((random is not None, frozenset(rows)))
            return super().groups(rows, random)

    noise = Watched.of(NUMBERS[:, :3])
    network.Network.fit("ensemble", noise, LABELS, 0)
    (_, held), (_, seen) = sorted(set(asked))
    assert (len(seen), len(held), seen & held) == (900, 100, set())
    assert network.PATIENCE < len(asked) / 2 < network.MAX_EPOCHS / 3
