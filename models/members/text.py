"""The source's wording: its words, their neighbours, and the words that occur together."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.wording import wording_bags
from models.linear import Linear
from models.member import Evidence, Examples
from models.occlusion import word_evidence
from posts.window import Window


class Text(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "text"
    linear: Linear

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        bags = wording_bags([window.source.text for window in examples.windows])
        return cls(
            Linear.fit(bags, examples.labels, examples.weights, c=20, unknown=0.5, contrast=0.75)
        )

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        bags = wording_bags([window.source.text for window in windows])
        return self.linear.bias + self.linear.sums(bags)

    def evidence(self, window: Window) -> list[Evidence]:
        return word_evidence(self, window)
