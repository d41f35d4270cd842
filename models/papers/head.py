"""From a table of numbers to log-odds: chosen columns, under a classifier or a small network."""

from typing import Self

import numpy as np
from msgspec import Struct

from models.papers.classifiers import Classifier
from models.papers.columns import Columns
from models.papers.inputs import Inputs
from models.papers.network import Network
from models.papers.selection import Selection

NETWORK = " network"


class Head(Struct, frozen=True, eq=False):
    columns: Columns
    learner: Classifier | Network

    @classmethod
    def fit(
        cls,
        learner: str,
        numbers: np.ndarray,
        labels: np.ndarray,
        seed: int,
        select: Selection | None = None,
    ) -> Self:
        """`learner` names a classifier, or an architecture as in "metadata network"."""
        columns = Columns.fit(numbers, labels, seed, select)
        if learner.endswith(NETWORK):
            inputs = Inputs.of(columns(numbers))
            return cls(columns, Network.fit(learner.removesuffix(NETWORK), inputs, labels, seed))
        return cls(columns, Classifier.fit(learner, columns(numbers), labels, seed))

    def log_odds(self, numbers: np.ndarray) -> np.ndarray:
        return self.learner.log_odds(self.columns(numbers))
