"""The live learner's broad part: the wording on which the model keeps erring in one direction."""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from featurizers.claims import Claim, incidence
from featurizers.hashing import BUCKETS
from models.stacker import sigmoid

VARIANCE = 20.0  # of the prior on a post's shift, in log-odds
FULL_SUPPORT = 3  # labels that must share a run before its prior is that wide
WARM_UP = 20  # with fewer labels in all, the prior is narrower in proportion
RECENT = 200  # an event moves on, so about this many of the newest labels count for more
OLD_WEIGHT = 0.3
DEAD_ZONE = 0.3  # a smaller shift comes from a chance likeness, and is dropped


class Drift:
    """A logistic regression on runs of characters, added to the model's log-odds.

    A run that only one label holds gets no weight, so one label alone shifts nothing.
    """

    def __init__(self, claims: Sequence[Claim], rumor: np.ndarray, log_odds: np.ndarray) -> None:
        """The examples come newest first."""
        runs = incidence([claim.runs for claim in claims], unit=True)
        support = np.bincount(runs.indices)
        shared = np.flatnonzero(support > 1)
        self._weights = np.zeros(BUCKETS)
        if shared.size:
            variance = VARIANCE * min(len(claims) / WARM_UP, 1)
            scale = np.sqrt(variance * np.minimum((support[shared] - 1) / (FULL_SUPPORT - 1), 1))
            inputs = runs[:, shared]
            inputs.data *= scale[inputs.indices]
            importance = OLD_WEIGHT + np.exp(-np.arange(len(claims)) / RECENT)
            self._weights[shared] = scale * _fit(inputs, rumor, log_odds, importance)

    def shifts(self, claims: Sequence[Claim]) -> np.ndarray:
        shifts = incidence([claim.runs for claim in claims], unit=True) @ self._weights
        return shifts - shifts.clip(-DEAD_ZONE, DEAD_ZONE)


def _fit(
    inputs: csr_array, rumor: np.ndarray, offsets: np.ndarray, importance: np.ndarray
) -> np.ndarray:
    transposed = inputs.T

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        z = offsets + inputs @ weights
        value = importance @ (np.logaddexp(0, z) - rumor * z) + weights @ weights / 2
        return value, transposed @ (importance * (sigmoid(z) - rumor)) + weights

    # Always from zero: starting from the last fit would let the labels' history show.
    options = {"ftol": 0, "gtol": 1e-4, "maxcor": 5}
    start = np.zeros(inputs.shape[1])
    return minimize(loss, start, jac=True, method="L-BFGS-B", options=options).x
