"""The live learner's local part: each label votes on the posts that make the same claim."""

from collections.abc import Sequence

import numpy as np

from featurizers.claims import Claim, incidence
from featurizers.hashing import BUCKETS

COMMON = 100  # a stem in this many labelled posts names the event, and tells no claims apart
FADE = 4  # how steeply a stem's weight falls on the way there
EVEN = 1 / 3  # the similarity at which a label's vote equals the model's
FLOOR = 0.15  # a lone label has no vote on a post that is less similar than this
WARM_UP = 20  # labels. With so many, faint votes average out, and the floor is gone
_BLOCK = 2000  # texts at once, to bound the memory


class Neighbours:
    """Similarity is the Dice overlap of two posts' stems, with rarer stems weighing more.

    The first shared stem does not count, since unrelated posts often have one in common.
    """

    def __init__(self, claims: Sequence[Claim], rumor: np.ndarray) -> None:
        stems = incidence([claim.stems for claim in claims])
        others = np.bincount(stems.indices) - 1
        known = np.flatnonzero(others > 0)
        self._weights = np.ones(BUCKETS)
        self._weights[known] = np.maximum(1 - others[known] / COMMON, 0) ** FADE
        stems.data = self._weights[stems.indices]
        stems.eliminate_zeros()  # so no stem leads to more than COMMON labels
        self._sizes = stems.sum(axis=1)
        self._index = stems.T.tocsr()
        self._rumor = rumor
        self._floor = float(np.interp(len(claims), [1, WARM_UP], [FLOOR, 0]))

    def votes(self, claims: Sequence[Claim]) -> np.ndarray:
        """Two rows: each post's votes for rumor, and all its votes."""
        starts = range(0, len(claims), _BLOCK)
        return np.hstack([self._votes(claims[start : start + _BLOCK]) for start in starts])

    def _votes(self, claims: Sequence[Claim]) -> np.ndarray:
        stems = incidence([claim.stems for claim in claims])
        shared = (stems @ self._index).tocoo()
        several = shared.data > 1
        post, label = shared.row[several], shared.col[several]
        sizes = (stems @ self._weights)[post] + self._sizes[label]
        similarity = (shared.data[several] - 1) / np.maximum(sizes / 2 - 1, 1)
        votes = (np.maximum(similarity - self._floor, 0) / (EVEN - self._floor)) ** 2
        return np.array(
            [np.bincount(post, each, len(claims)) for each in (votes * self._rumor[label], votes)]
        )
