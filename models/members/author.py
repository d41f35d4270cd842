"""The profile of the source's author."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.author import author_facts
from featurizers.hashing import buckets
from models.linear import Linear
from models.member import Evidence, Examples
from posts.post import Post
from posts.window import Window


@lru_cache(maxsize=16_384)
def _bag(post: Post) -> np.ndarray:
    return np.unique(buckets(author_facts(post)))


class Author(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "author"
    linear: Linear | None

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        known = examples.take([i for i, w in enumerate(examples.windows) if len(_bag(w.source))])
        if not known.has_both_classes:
            return cls(None)
        return cls(Linear.fit([_bag(window.source) for window in known.windows], known, c=1))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        if self.linear is None:
            return np.full(len(windows), np.nan)
        bags = [_bag(window.source) for window in windows]
        return np.where([len(bag) for bag in bags], self.linear.sums(bags), np.nan)

    def evidence(self, window: Window) -> list[Evidence]:
        if self.linear is None:
            return []
        facts = author_facts(window.source)
        effects = self.linear.effects(buckets(facts)).tolist()
        return [Evidence("author", *pair) for pair in zip(facts, effects, strict=True)]
