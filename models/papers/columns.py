"""Standardises a table of numbers, and keeps its chosen columns."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from msgspec import Struct

from featurizers.papers.counts import Features
from models.papers.selection import Selection

LARGEST = 2**53
FARTHEST = 10  # standard deviations, so that one absurd count cannot swamp the rest


def logged(rows: Iterable[Features]) -> np.ndarray:
    """Counts span many orders of magnitude. NaN stands for a missing feature."""
    bounded = [[value and min(value, LARGEST) for value in row.values()] for row in rows]
    numbers = np.array(bounded, dtype=float)
    return np.sign(numbers) * np.log1p(abs(numbers))


class Columns(Struct, frozen=True, eq=False):
    means: np.ndarray
    scales: np.ndarray  # infinite for a column that did not vary, which then says nothing
    kept: np.ndarray

    @classmethod
    def fit(
        cls, numbers: np.ndarray, labels: np.ndarray, seed: int, select: Selection | None = None
    ) -> Self:
        known = np.ma.masked_invalid(numbers)
        means = known.mean(axis=0).filled(0)
        scales = known.filled(means).std(axis=0)
        every = cls(means, np.where(scales > 1e-6, scales, np.inf), np.arange(len(means)))
        return cls(means, every.scales, select(every(numbers), labels, seed)) if select else every

    def __call__(self, numbers: np.ndarray) -> np.ndarray:
        """A missing number is given the mean."""
        standard = np.nan_to_num((numbers - self.means) / self.scales)
        return standard[:, self.kept].clip(-FARTHEST, FARTHEST)
