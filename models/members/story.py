"""Which known stories a post resembles in meaning: kernel regression on its sentence vector.

The kernel is anchored on landmarks (the Nyström method). Each is a blend of two posts, so the
model file holds no post's own vector.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.encoder import centred, encode
from featurizers.memo import Memo
from featurizers.text import MAX_CHARACTERS
from models.member import Evidence, Examples
from models.occlusion import word_evidence
from posts.window import Window

LANDMARKS = 3_500
SHARPNESS = 3
STIFFNESS = 0.15
KNOWN, NEW = 0.6, 0.4  # cosines with the nearest landmarks, between which novelty rises
_CHUNK = 256


class Story(Struct, frozen=True, eq=False, dict=True):
    kind: ClassVar[str] = "story"
    centre: np.ndarray
    landmarks: np.ndarray  # int8
    weights: np.ndarray

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        from scipy.linalg import cho_factor, cho_solve

        vectors = encode([window.source.text for window in examples.windows])
        centre = vectors.mean(axis=0)
        x = centred(vectors, centre).astype(np.float32)
        signs = np.where(examples.labels, 1, -1).astype(np.float32)
        landmarks = _landmarks(x, signs, seed)
        anchors = _unit(landmarks.astype(np.float32))
        near = _kernel(x @ anchors.T)
        system = near.T @ near + STIFFNESS * _kernel(anchors @ anchors.T)
        # Similar landmarks leave the system nearly singular, at the precision of float32.
        system[np.diag_indices_from(system)] += 0.01 + 1e-4 * system.diagonal().max()
        # Least squares on targets of ±3 is close to the scale of log-odds.
        weights = cho_solve(cho_factor(system.T, overwrite_a=True), near.T @ (3 * signs))
        return cls(centre, landmarks, weights)

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        return self._answers(windows)[:, 0]

    def novelty(self, windows: Sequence[Window]) -> np.ndarray:
        return np.interp(self._answers(windows)[:, 1], [NEW, KNOWN], [1, 0])

    def evidence(self, window: Window) -> list[Evidence]:
        return word_evidence(self, window)

    def _answers(self, windows: Sequence[Window]) -> np.ndarray:
        texts = [window.source.text[:MAX_CHARACTERS] for window in windows]
        return np.array(self._memo.get(texts, self._compare))

    def _compare(self, texts: list[str]) -> list[list[float]]:
        """Each text's log-odds and nearness. In float32 they would vary with the batch's size."""
        x, answers = centred(encode(texts), self.centre), []
        for start in range(0, len(x), _CHUNK):
            cosines = x[start : start + _CHUNK] @ self._anchors.T
            nearest = np.sort(cosines)[:, -3:].mean(axis=1)
            answers += np.column_stack([_kernel(cosines) @ self.weights, nearest]).tolist()
        return answers

    @cached_property
    def _anchors(self) -> np.ndarray:
        return _unit(self.landmarks.astype(float))

    @cached_property
    def _memo(self) -> Memo[str, list[float]]:
        return Memo(16_384)


def _landmarks(x: np.ndarray, signs: np.ndarray, seed: int) -> np.ndarray:
    """Drawn mostly where a linear fit goes wrong, which is where the kernel is needed."""
    from sklearn.linear_model import Ridge

    need = np.clip(1 - signs * Ridge(3).fit(x, signs).predict(x), 0.15, 1.2).astype(float) ** 2
    count = min(LANDMARKS, len(x))
    drawn = np.random.default_rng(seed).choice(len(x), count, replace=False, p=need / need.sum())
    # Copies of one text count once, or their blend would be that text's own vector.
    distinct = np.unique(x[:, :8], axis=0, return_index=True)[1]
    cosines = x[drawn] @ x[distinct].T - 2 * (signs[drawn, None] != signs[distinct])
    itself = cosines.argmax(axis=1)
    cosines[np.arange(count), itself] = -np.inf
    pairs = np.unique(np.sort([itself, cosines.argmax(axis=1)], axis=0), axis=1)
    blends = x[distinct][pairs].mean(axis=0)
    return np.rint(127 * blends / abs(blends).max(axis=1, keepdims=True).clip(1e-6)).astype(np.int8)


def _kernel(cosines: np.ndarray) -> np.ndarray:
    return np.exp(SHARPNESS * (cosines - 1))


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-6)
