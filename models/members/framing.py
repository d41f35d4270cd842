"""How a post is framed, as far as that carries from one event to the next.

A stiff linear fit on the sentence vector: it has no room to remember particular stories.
"""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.encoder import centred, encode
from models.member import Evidence, Examples
from models.occlusion import word_evidence
from posts.window import Window

STIFFNESS = 20


class Framing(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "framing"
    centre: np.ndarray
    weights: np.ndarray
    bias: float

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        from sklearn.linear_model import Ridge

        vectors = encode([window.source.text for window in examples.windows])
        centre = vectors.mean(axis=0)
        # Least squares on targets of ±3 is close to the scale of log-odds.
        targets = np.where(examples.labels, 3.0, -3.0)
        fitted = Ridge(STIFFNESS).fit(centred(vectors, centre), targets, examples.weights)
        return cls(centre, fitted.coef_, float(fitted.intercept_))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        vectors = encode([window.source.text for window in windows])
        return self.bias + centred(vectors, self.centre) @ self.weights

    def evidence(self, window: Window) -> list[Evidence]:
        return word_evidence(self, window)
