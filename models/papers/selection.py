"""The papers' three ways to choose features. Each sees training data only."""

from collections.abc import Callable

import numpy as np
from tqdm import tqdm

from models.papers.classifiers import estimator
from models.papers.network import inner_split
from models.stacker import sigmoid

PARTICLES, ITERATIONS = 50, 500
PULL, FASTEST = 2.0, 4.0  # the usual constants of a binary swarm

# From standardised numbers, their labels and a seed, to the columns to keep.
Selection = Callable[[np.ndarray, np.ndarray, int], np.ndarray]


def point_biserial(numbers: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Pearson's correlation of each standardised column with the label. Zero if it is constant."""
    return numbers.T @ (labels - labels.mean()) / (len(labels) * labels.std())


def chi_square(numbers: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Of each column's deciles against the label, so that its scale does not matter."""
    from scipy.stats.contingency import chi2_contingency, crosstab

    def statistic(column: np.ndarray) -> float:
        edges = np.quantile(column, np.linspace(0.1, 0.9, 9))
        # An edge is a bin of its own, which keeps a flag's two values apart.
        bins = np.searchsorted(edges, column, "left") + np.searchsorted(edges, column, "right")
        return chi2_contingency(crosstab(bins, labels).count, correction=False).statistic

    return np.array([statistic(column) for column in numbers.T])


def strongest(count: int, test: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Selection:
    return lambda numbers, labels, _: np.argsort(-abs(test(numbers, labels)), kind="stable")[:count]


def swarm(numbers: np.ndarray, labels: np.ndarray, seed: int) -> np.ndarray:
    """Binary particle-swarm optimisation: each particle is a choice of columns."""
    fitness, random = _rumor_f1(numbers, labels, seed), np.random.default_rng(seed)
    shape = PARTICLES, numbers.shape[1]
    speeds, bests, records = np.zeros(shape), np.zeros(shape), np.full(PARTICLES, -1.0)
    for _ in tqdm(range(ITERATIONS), "Choosing features", leave=False, disable=None):
        places = 1.0 * (random.random(shape) < sigmoid(speeds))
        scores = np.where(places.any(axis=1), fitness(places), -1)
        better = scores > records
        bests[better], records[better] = places[better], scores[better]
        for goal in (bests, bests[records.argmax()]):
            speeds += PULL * random.random(shape) * (goal - places)
        speeds = speeds.clip(-FASTEST, FASTEST)
    return np.flatnonzero(bests[records.argmax()])


def _rumor_f1(
    numbers: np.ndarray, labels: np.ndarray, seed: int
) -> Callable[[np.ndarray], np.ndarray]:
    """Of naive Bayes, on the rows that the network did not learn from either.

    Its log-odds is a sum over columns, so one product judges the whole swarm with no refitting.
    """
    seen, held = inner_split(labels, seed)
    bayes = estimator("bayes", seed).fit(numbers[seen], labels[seen])
    other, rumor = (
        -(np.log(variance) + (numbers[held] - mean) ** 2 / variance) / 2
        for mean, variance in zip(bayes.theta_, bayes.var_, strict=True)
    )
    evidence, prior, truth = rumor - other, np.diff(np.log(bayes.class_prior_)), labels[held]

    def fitness(places: np.ndarray) -> np.ndarray:
        flagged = places @ evidence.T + prior > 0
        return 2 * (flagged & truth).sum(axis=1) / (flagged.sum(axis=1) + truth.sum()).clip(1)

    return fitness
