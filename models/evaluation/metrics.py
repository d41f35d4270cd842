"""Figures of merit, and how far chance could move them."""

from collections.abc import Iterator
from math import nan

import numpy as np
import pandas as pd
from scipy.stats import binomtest

METRICS = ("accuracy", "weighted_f1", "macro_f1", "rumor_f1", "auc", "ece")
BINS = 10
RESAMPLES = 1000


class Outcomes:
    """Predictions, prepared so that measuring a resample of them is a few weighted counts.

    AUC and calibration error leave out unscored posts, which have no probability.
    """

    def __init__(self, predictions: pd.DataFrame) -> None:
        rumor = predictions["rumor"].to_numpy(dtype=int)
        probability = predictions["probability"].to_numpy(dtype=float)
        self._cells = 2 * rumor + predictions["flagged"].to_numpy(dtype=int)
        self._scored = ~np.isnan(probability)
        self._rumor, self._probability = rumor[self._scored], probability[self._scored]
        self._ranks = np.unique(self._probability, return_inverse=True)[1]
        self._bins = bins(self._probability)

    def confusion(self, weights: np.ndarray | None = None) -> np.ndarray:
        """Rows are the truth and columns the verdict, with non-rumor first."""
        return np.bincount(self._cells, weights, 4).reshape(2, 2)

    def measure(self, weights: np.ndarray | None = None) -> dict[str, float]:
        """NaN stands for a figure that is undefined, such as the AUC of one class."""
        weights = np.ones(len(self._cells)) if weights is None else weights
        confusion = self.confusion(weights)
        support, called, right = confusion.sum(1), confusion.sum(0), confusion.diagonal()
        f1 = np.array([_ratio(2 * right[c], support[c] + called[c]) for c in (0, 1)])
        weights = weights[self._scored]
        rumors = np.bincount(self._ranks, weights * self._rumor)
        others = np.bincount(self._ranks, weights * (1 - self._rumor))
        gaps = np.bincount(self._bins, weights * (self._probability - self._rumor))
        return {
            "accuracy": _ratio(right.sum(), support.sum()),
            "weighted_f1": _ratio(np.nansum(f1 * support), support.sum()),
            "macro_f1": _ratio(np.nansum(f1), np.isfinite(f1).sum()),
            "rumor_f1": float(f1[1]),
            "auc": _ratio(rumors @ (others.cumsum() - others / 2), rumors.sum() * others.sum()),
            "ece": _ratio(np.abs(gaps).sum(), weights.sum()),
        }


def measure(predictions: pd.DataFrame) -> dict[str, float]:
    return Outcomes(predictions).measure()


def bins(probabilities: np.ndarray) -> np.ndarray:
    return np.minimum((probabilities * BINS).astype(int), BINS - 1)


def intervals(predictions: pd.DataFrame, groups: np.ndarray, seed: int) -> dict[str, list[float]]:
    return _central(_resampled(predictions, groups, seed))


def compare(
    first: pd.DataFrame, second: pd.DataFrame, groups: np.ndarray, seed: int
) -> dict[str, object]:
    """The first's figures less the second's, on the same posts and the same resamples."""
    ours, theirs = measure(first), measure(second)
    right, other_right = (table["flagged"] == table["rumor"] for table in (first, second))
    wins, losses = int((right & ~other_right).sum()), int((other_right & ~right).sum())
    return {
        "difference": {name: ours[name] - theirs[name] for name in METRICS},
        "difference_intervals": _central(
            _resampled(first, groups, seed) - _resampled(second, groups, seed)
        ),
        "mcnemar_p": float(binomtest(wins, wins + losses).pvalue) if wins + losses else 1.0,
    }


def resamples(groups: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """How often each row is drawn. Near-duplicates are not independent, so groups are drawn."""
    generator = np.random.default_rng(seed)
    names, groups = np.unique(groups, return_inverse=True)
    for _ in range(RESAMPLES):
        drawn = generator.integers(len(names), size=len(names))
        yield np.bincount(drawn, minlength=len(names))[groups].astype(float)


def _resampled(predictions: pd.DataFrame, groups: np.ndarray, seed: int) -> pd.DataFrame:
    return pd.DataFrame(map(Outcomes(predictions).measure, resamples(groups, seed)))


def _central(samples: pd.DataFrame) -> dict[str, list[float]]:
    return {name: samples[name].quantile([0.025, 0.975]).tolist() for name in METRICS}


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else nan
