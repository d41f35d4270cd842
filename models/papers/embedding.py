"""Frozen word vectors: from the user's file, or else derived from the sentence encoder."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from msgspec import Struct

from featurizers.encoder import encode
from featurizers.memo import Memo
from featurizers.papers.vectors import read_vectors
from models.linear import MIN_POSTS
from models.model import hash_ids
from posts.errors import RumorwatchError

_encoded: Memo[str, np.ndarray] = Memo(50_000)


class Listed(Struct, frozen=True, eq=False, dict=True, tag=True):
    """The part of a file that a model keeps, so that serving it needs no file."""

    words: np.ndarray  # hashed
    vectors: np.ndarray

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        """Zeros for a word that is not listed."""
        rows = np.array([self._rows.get(word, -1) for word in hash_ids(words).tolist()], dtype=int)
        return self.vectors[rows] * (rows >= 0)[:, None]

    @cached_property
    def _rows(self) -> dict[int, int]:
        return {word: row for row, word in enumerate(self.words.tolist())}


class Derived(Struct, frozen=True, eq=False, tag=True):
    """A word is encoded alone, then projected. As with fastText, every word has a vector."""

    centre: np.ndarray
    projection: np.ndarray

    def __call__(self, words: Sequence[str]) -> np.ndarray:
        if not words:
            return np.zeros((0, self.projection.shape[1]), np.float32)
        return (np.array(_encoded.get(words, encode)) - self.centre) @ self.projection


def embedding(texts: Sequence[Sequence[str]], path: Path | None, width: int) -> Listed | Derived:
    """A file's vectors keep their own width."""
    posts = Counter(word for text in texts for word in set(text))
    shared = sorted(word for word, count in posts.items() if count >= MIN_POSTS)
    if len(shared) < 2:
        raise RumorwatchError("This preset reads words, and these posts have too few in common.")
    if path:
        vectors = read_vectors(path, set(shared))
        if vectors.keys().isdisjoint(shared):
            raise RumorwatchError(f"{path} has none of the words of these posts.")
        return Listed(hash_ids(vectors), np.array(list(vectors.values())))
    encoded = np.array(_encoded.get(shared, encode))
    variances, axes = np.linalg.eigh(np.cov(encoded.T))
    # Half whitened, since a few axes hold most of an encoder's variance, then to unit variance.
    spread = np.sqrt(variances[-width:].clip(variances[-1] / 1e3))
    projection = axes[:, -width:] / np.sqrt(spread) / np.sqrt(spread.mean())
    return Derived(encoded.mean(axis=0), projection.astype(np.float32))
