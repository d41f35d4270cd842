"""The profile of the source's author."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.author import author_facts
from featurizers.hashing import hashes
from featurizers.memo import Memo
from models.linear import Linear
from models.member import Evidence, Examples
from posts.window import Window

_known: Memo[tuple, np.ndarray] = Memo(8_192)


def _bags(windows: Sequence[Window]) -> list[np.ndarray]:
    keys = [(window.source.author, window.source.created_at) for window in windows]
    return _known.get(keys, lambda new: [hashes(author_facts(*key)) for key in new])


class Author(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "author"
    linear: Linear | None

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        known = examples.take(np.flatnonzero([len(bag) for bag in _bags(examples.windows)]))
        if not known.has_both_classes:
            return cls(None)
        bags = _bags(known.windows)
        return cls(Linear.fit(bags, known.labels, known.weights, c=1))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        if self.linear is None:
            return np.full(len(windows), np.nan)
        bags = _bags(windows)
        return np.where([len(bag) for bag in bags], self.linear.sums(bags), np.nan)

    def evidence(self, window: Window) -> list[Evidence]:
        if self.linear is None:
            return []
        facts = author_facts(window.source.author, window.source.created_at)
        effects = self.linear.effects(hashes(facts)).tolist()
        return [Evidence("author", *pair) for pair in zip(facts, effects, strict=True)]
