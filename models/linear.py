"""Logistic regression on hashed terms, which the members that read words share."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import numpy as np
from msgspec import Struct

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A term that fewer posts use gets no weight, so that the file cannot give away one post's words.
MIN_POSTS = 2
BUCKETS = 1 << 20


class Linear(Struct, frozen=True, eq=False):
    """A bag is an array of distinct hashes. It is weighted by rarity, to unit length."""

    rarity: np.ndarray
    weights: np.ndarray
    bias: float

    @classmethod
    def fit(
        cls,
        bags: Sequence[np.ndarray],
        labels: np.ndarray,
        importance: np.ndarray,
        c: float,
        *,
        unknown: float = 0.0,
        contrast: float = 0.0,
        pooling: "csr_array | None" = None,
    ) -> Self:
        """`unknown` is the rarity of a term with no weight, as a share of the greatest. Above zero,
        a bag of unfamiliar terms says little, instead of resting on the few that are known.

        `contrast` frees the terms that one class favours from some of the regularization, by
        that power of their naive Bayes log ratio.

        `pooling` has a row for each example, and sums several bags into it.
        """
        from scipy.sparse import csr_array
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import normalize

        columns = (np.concatenate(bags) % BUCKETS).astype(np.int32)
        posts = np.bincount(columns, minlength=BUCKETS)
        kept = np.flatnonzero(posts >= MIN_POSTS)
        rarity, weights = np.zeros((2, BUCKETS), np.float16)
        if not kept.size:
            return cls(rarity, weights, 0.0)
        rarity[:] = unknown * (1 + np.log(len(bags) / MIN_POSTS))
        rarity[kept] = 1 + np.log(len(bags) / posts[kept])
        starts = np.cumsum([0, *map(len, bags)], dtype=np.int32)
        values = rarity.astype(np.float32)[columns]
        rows = normalize(csr_array((values, columns, starts), (len(bags), BUCKETS)))[:, kept]
        rows = rows if pooling is None else pooling @ rows
        scale = abs(_log_ratios(rows, labels)) ** contrast if contrast else np.ones(len(kept))
        rows.data *= scale[rows.indices]
        fitted = LogisticRegression(
            C=c, solver="liblinear", dual=True, tol=0.1, max_iter=1000, random_state=0
        ).fit(rows, labels, importance)
        weights[kept] = fitted.coef_[0] * scale
        return cls(rarity, weights, float(fitted.intercept_[0]))

    def effects(self, bag: np.ndarray) -> np.ndarray:
        """Each hash's part of the log-odds."""
        rarity = self.rarity[bag % BUCKETS].astype(float)
        return rarity * self.weights[bag % BUCKETS] / (np.sqrt(rarity @ rarity) or 1.0)

    def sums(self, bags: Sequence[np.ndarray]) -> np.ndarray:
        """The sum of each bag's effects."""
        if not bags:
            return np.zeros(0)
        owner = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
        columns = np.concatenate(bags) % BUCKETS
        rarity = self.rarity[columns].astype(float)
        lengths = np.sqrt(np.bincount(owner, rarity**2, len(bags)))
        return np.bincount(owner, rarity * self.weights[columns], len(bags)) / lengths.clip(1e-9)


def _log_ratios(rows: "csr_array", labels: np.ndarray) -> np.ndarray:
    rumor, other = ((rows[chosen] > 0).sum(axis=0) + 0.5 for chosen in (labels, ~labels))
    return np.log(rumor / rumor.sum()) - np.log(other / other.sum())
