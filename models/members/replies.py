"""How people answer. Each reply is scored once, and a window pools its replies' scores."""

from collections.abc import Sequence
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.memo import Memo
from featurizers.replies import reply_bags
from featurizers.text import MAX_CHARACTERS
from models.linear import Linear
from models.member import Evidence, Examples
from posts.window import Window


def _texts(windows: Sequence[Window]) -> list[str]:
    return [reply.text[:MAX_CHARACTERS] for window in windows for reply in window.replies]


class Replies(Struct, frozen=True, eq=False, dict=True):
    kind: ClassVar[str] = "replies"
    linear: Linear | None

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        from scipy.sparse import csr_array

        answered = examples.take([i for i, w in enumerate(examples.windows) if w.replies])
        if not answered.has_both_classes:
            return cls(None)
        counts = np.array([len(window.replies) for window in answered.windows])
        starts = np.cumsum([0, *counts], dtype=np.int32)
        columns = np.arange(starts[-1], dtype=np.int32)
        pooling = csr_array((np.repeat(counts**-0.5, counts), columns, starts))
        bags = reply_bags(_texts(answered.windows))
        return cls(Linear.fit(bags, answered.labels, answered.weights, c=1, pooling=pooling))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        if self.linear is None:
            return np.full(len(windows), np.nan)
        counts = np.array([len(window.replies) for window in windows], dtype=int)
        owner = np.repeat(np.arange(len(windows)), counts)
        sums = np.bincount(owner, self._memo.get(_texts(windows), self._score), len(windows))
        return sums / np.sqrt(np.where(counts, counts, np.nan))

    def evidence(self, window: Window) -> list[Evidence]:
        if self.linear is None:
            return []
        texts = _texts([window])
        effects = [effect / len(texts) ** 0.5 for effect in self._score(texts)]
        return [Evidence("reply", *pair) for pair in zip(texts, effects, strict=True)]

    @cached_property
    def _memo(self) -> Memo[str, float]:
        return Memo(65_536)

    def _score(self, texts: list[str]) -> list[float]:
        assert self.linear
        return self.linear.sums(reply_bags(texts)).tolist()
