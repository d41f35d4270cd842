"""The source's wording: words, pairs of words and runs of characters."""

from collections.abc import Sequence
from functools import lru_cache
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.hashing import buckets, character_buckets, with_pairs
from featurizers.text import MAX_CHARACTERS, normalize, words
from models.linear import Linear
from models.member import Evidence, Examples
from posts.window import Window


@lru_cache(maxsize=16_384)
def _bag(text: str) -> np.ndarray:
    text = normalize(text)
    return np.union1d(buckets(with_pairs(words(text))), character_buckets(text))


class Text(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "text"
    linear: Linear

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        bags = [_bag(window.source.text[:MAX_CHARACTERS]) for window in examples.windows]
        return cls(Linear.fit(bags, examples, c=10))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        bags = [_bag(window.source.text[:MAX_CHARACTERS]) for window in windows]
        return self.linear.bias + self.linear.sums(bags)

    def evidence(self, window: Window) -> list[Evidence]:
        text = normalize(window.source.text)
        each = list(dict.fromkeys(text.split()))
        rest = [" ".join(other for other in text.split() if other != word) for word in each]
        whole, *without = self.linear.sums([_bag(variant) for variant in (text, *rest)])
        return [Evidence("word", w, float(whole - z)) for w, z in zip(each, without, strict=True)]
