"""The live learner: reviewers' labels move the posts that resemble the labelled ones."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from posts.label import Class, Ruling
from posts.post import Post


class Example(Struct, frozen=True, gc=False):
    """A labelled conversation. With no source (not arrived, or deleted) it teaches nothing."""

    source: Post | None
    ruling: Ruling


class Learner:
    """Its answers depend on the model and the set of examples, never on their order."""

    def __init__(self, model: Any) -> None:
        self.model = model
        self.version = 0
        self._examples: dict[str, Example] = {}

    def update(self, changes: Mapping[str, Example | None]) -> None:
        """Add or replace each conversation's example. `None` removes it."""
        for conversation_id, example in changes.items():
            if example is None:
                self._examples.pop(conversation_id, None)
            else:
                self._examples[conversation_id] = example

    def reviewer_label(self, conversation_id: str) -> Class | None:
        example = self._examples.get(conversation_id)
        return example.ruling.label if example else None

    def adjust(self, texts: Sequence[str], probabilities: np.ndarray) -> np.ndarray:
        """The model's probabilities for these source texts, moved by the labels."""
        if not self._examples:
            return probabilities
        shifts = np.zeros(len(texts))
        for _, example in sorted(self._examples.items()):
            if example.source:
                words = set(example.source.text.lower().split())
                others = [set(text.lower().split()) for text in texts]
                overlap = np.array([len(words & o) / max(len(words | o), 1) for o in others])
                sign = 1 if example.ruling.label == "rumor" else -1
                shifts += 8 * sign * np.maximum(overlap - 0.2, 0)
        odds = np.exp(np.clip(shifts, -20, 20))
        return probabilities * odds / (1 + probabilities * (odds - 1))
