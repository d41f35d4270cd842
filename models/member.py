"""What the model asks of each of its members."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, Protocol, Self, runtime_checkable

import numpy as np
from msgspec import Struct

from posts.window import Window


class Examples(Struct, frozen=True):
    """Labelled windows, and how much each one counts."""

    windows: Sequence[Window]
    labels: np.ndarray
    weights: np.ndarray

    def take(self, rows: Sequence[int] | np.ndarray) -> "Examples":
        rows = np.asarray(rows, dtype=int)
        return Examples([self.windows[row] for row in rows], self.labels[rows], self.weights[rows])

    @property
    def has_both_classes(self) -> bool:
        return 0 < self.labels.sum() < len(self.labels)


class Evidence(Struct, frozen=True):
    """One thing that a member saw, and how far it moved the log-odds towards rumor."""

    about: str  # "word", "author" or "reply"
    text: str
    effect: float


class Member(Protocol):
    """A msgspec Struct of numbers and arrays, so that the model file can hold it."""

    kind: ClassVar[str]

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        """One number for each window, whatever its neighbours. NaN where the member abstains."""

    def evidence(self, window: Window) -> list[Evidence]: ...


class Trainable(Member, Protocol):
    """A member that needs nothing but examples, so that a preset can name it by its class."""

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self: ...


@runtime_checkable
class Combining(Protocol):
    """A member that judges by what the others say."""

    def combine(self, said: Mapping[str, np.ndarray]) -> np.ndarray:
        """From each member's log-odds to its own."""


@runtime_checkable
class Remembering(Protocol):
    """A member that can also tell how far a post lies from everything it was trained on."""

    def novelty(self, windows: Sequence[Window]) -> np.ndarray:
        """From 0, for a known story, to 1, for a new one."""
