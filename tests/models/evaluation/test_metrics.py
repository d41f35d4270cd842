import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as reference

from models.evaluation.metrics import Outcomes, compare, intervals, measure


def table(rumor, probability):
    probability = np.array(probability, dtype=float)
    return pd.DataFrame({"rumor": rumor, "probability": probability, "flagged": probability >= 0.5})


def drawn(count=400):
    generator = np.random.default_rng(0)
    probability = generator.random(count).round(1)  # with ties
    return table(generator.random(count) < probability**2, probability)


def test_weighted_figures_equal_scikit_learns():
    predictions, weights = drawn(), np.random.default_rng(1).integers(4, size=400)
    rumor, probability, flagged = (predictions[name] for name in predictions)
    averages = {"weighted_f1": "weighted", "macro_f1": "macro", "rumor_f1": "binary"}
    expected = {
        name: reference.f1_score(rumor, flagged, average=average, sample_weight=weights)
        for name, average in averages.items()
    }
    expected["accuracy"] = reference.accuracy_score(rumor, flagged, sample_weight=weights)
    expected["auc"] = reference.roc_auc_score(rumor, probability, sample_weight=weights)
    figures = Outcomes(predictions).measure(weights)
    assert {name: figures[name] for name in expected} == pytest.approx(expected)


def test_calibration_error_is_the_mean_gap_of_the_bins():
    figures = measure(table([True, False, True, True], [0.21, 0.29, 0.9, 1.0]))
    assert figures["ece"] == pytest.approx((0.25 + 0.05) / 2)


def test_an_unscored_rumor_is_a_miss_and_has_no_rank():
    figures = measure(table([True, True, False], [None, 0.9, 0.1]))
    assert (figures["accuracy"], figures["auc"]) == pytest.approx((2 / 3, 1))


def test_undefined_figures_are_nan():
    assert np.isnan(measure(table([True, True], [0.9, 0.2]))["auc"])
    assert np.isnan(measure(table([True, False], [None, None]))["ece"])


def test_copies_of_a_post_do_not_narrow_the_interval():
    once = intervals(drawn(), np.arange(400), 0)["accuracy"]
    accuracy = measure(drawn())["accuracy"]
    error = 1.96 * np.sqrt(accuracy * (1 - accuracy) / 400)
    assert once == pytest.approx([accuracy - error, accuracy + error], abs=0.01)
    copies = intervals(pd.concat([drawn()] * 4), np.tile(np.arange(400), 4), 0)["accuracy"]
    assert copies == pytest.approx(once)


def test_a_comparison_is_paired():
    predictions, groups = drawn(), np.arange(400)
    same = compare(predictions, predictions, groups, 0)
    assert (same["difference_intervals"]["accuracy"], same["mcnemar_p"]) == ([0, 0], 1)
    perfect = table(predictions["rumor"], predictions["rumor"])
    better = compare(perfect, predictions, groups, 0)
    assert better["difference_intervals"]["accuracy"][0] > 0
    assert better["mcnemar_p"] < 1e-6
