"""What a network reads, and how it is cut into batches."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

BATCH = 64

Batch = tuple[np.ndarray, np.ndarray, np.ndarray]  # word vectors, their mask, and numbers


class Inputs(NamedTuple):
    """Each example is a row of numbers and a sequence of rows of `vectors`."""

    numbers: np.ndarray
    sequences: Sequence[Sequence[int]]
    vectors: np.ndarray

    @classmethod
    def of(cls, numbers: np.ndarray) -> Self:
        return cls(numbers, [()] * len(numbers), np.zeros((0, 0)))

    @property
    def widths(self) -> tuple[int, int]:
        return self.vectors.shape[1], self.numbers.shape[1]

    def groups(
        self, rows: np.ndarray, random: np.random.Generator | None = None
    ) -> list[np.ndarray]:
        """Batches of similar length, so that little work goes on padding. Shuffled for training."""
        lengths = np.array([len(self.sequences[row]) for row in rows], dtype=float)
        if random:
            lengths = (lengths + 1) * random.uniform(0.7, 1.3, len(rows))
        groups = np.array_split(rows[np.argsort(lengths, kind="stable")], -(-len(rows) // BATCH))
        return [groups[i] for i in random.permutation(len(groups))] if random else groups

    def batch(self, rows: np.ndarray) -> Batch:
        """An empty sequence is read as one zero vector."""
        lengths = np.array([len(self.sequences[row]) for row in rows]).clip(1)
        words = np.zeros((len(rows), lengths.max(), self.vectors.shape[1]), np.float32)
        for padded, row in zip(words, rows, strict=True):
            if sequence := list(self.sequences[row]):
                padded[: len(sequence)] = self.vectors[sequence]
        mask = np.arange(lengths.max()) < lengths[:, None]
        return words, mask, self.numbers[rows].astype(np.float32)
