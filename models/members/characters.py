"""The default's linear members, for text with no spaces. Each reads one part of a window."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.characters import author_bag, description_bag, replies_bag, source_bag
from models.linear import Linear
from models.member import Evidence, Examples
from models.occlusion import word_evidence
from posts.window import Window


class _Part(Struct, frozen=True, eq=False):
    bag: ClassVar[Callable[[Window], np.ndarray]]
    c: ClassVar[float] = 20
    linear: Linear | None

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        known = examples.take(np.flatnonzero([len(cls.bag(w)) for w in examples.windows]))
        if not known.has_both_classes:
            return cls(None)
        bags = [cls.bag(window) for window in known.windows]
        return cls(Linear.fit(bags, known.labels, known.weights, cls.c))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        if self.linear is None:
            return np.full(len(windows), np.nan)
        bags = [type(self).bag(window) for window in windows]
        said = self.linear.bias + self.linear.sums(bags)
        return np.where([len(bag) for bag in bags], said, np.nan)

    def evidence(self, window: Window) -> list[Evidence]:
        return []


class Source(_Part, frozen=True):
    kind: ClassVar[str] = "source characters"
    bag = source_bag

    def evidence(self, window: Window) -> list[Evidence]:
        return word_evidence(self, window)


class Replies(_Part, frozen=True):
    kind: ClassVar[str] = "reply characters"
    bag = replies_bag


class Description(_Part, frozen=True):
    kind: ClassVar[str] = "description characters"
    bag = description_bag
    c = 3


class Author(_Part, frozen=True):
    kind: ClassVar[str] = "author pairs"
    bag = author_bag
    c = 3
