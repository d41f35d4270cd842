"""The live learner: reviewers' labels move the posts that resemble the labelled ones."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from heapq import nlargest
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from featurizers.claims import Claim, claim
from models.drift import Drift
from models.model import Model
from models.neighbours import Neighbours
from models.scorer import score
from models.stacker import logit, sigmoid
from posts.label import Class, Ruling
from posts.post import Post
from posts.window import Window

MAX_TEACHING = 5000  # the newest labels. Older ones reach the model through retraining


class Example(Struct, frozen=True, gc=False):
    """A labelled conversation. With no source (not arrived, or deleted) it teaches nothing."""

    source: Post | None
    ruling: Ruling


class _Lesson(NamedTuple):
    claim: Claim
    rumor: bool
    probability: float | None  # the model's own, on the source alone


class Learner:
    """Its answers depend on the model and the set of examples, never on their order.

    It refits from nothing after each change, so a removed example leaves no trace.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self.version = 0
        self._examples: dict[str, Example] = {}
        self._ranks: dict[str, tuple[datetime, int, str]] = {}  # of those with a source
        self._lessons: dict[str, _Lesson] = {}
        self._fitted: tuple[Drift, Neighbours] | None = None
        self._stale = False

    def update(self, changes: Mapping[str, Example | None]) -> None:
        """Adds or replaces each conversation's example. `None` removes it."""
        for id_, example in changes.items():
            if example == self._examples.get(id_):
                continue
            self._stale = True
            for table in (self._examples, self._ranks, self._lessons):
                table.pop(id_, None)
            if example:
                self._examples[id_] = example
                if example.source:
                    self._ranks[id_] = example.ruling.labelled_at, len(id_), id_

    def reviewer_label(self, conversation_id: str) -> Class | None:
        example = self._examples.get(conversation_id)
        return example.ruling.label if example else None

    def prepare(self) -> None:
        """Learns from the changes now. Otherwise the next post to be scored waits for that."""
        if self._stale:
            self._fitted, self._stale = self._fit(), False

    def adjust(self, texts: Sequence[str], probabilities: np.ndarray) -> np.ndarray:
        """The model's probabilities for these source texts, moved by the labels."""
        if not len(texts):
            return probabilities
        self.prepare()
        if self._fitted is None:
            return probabilities
        drift, neighbours = self._fitted
        claims = [claim(text) for text in texts]
        shifts = drift.shifts(claims)
        shifted = np.where(shifts, sigmoid(logit(probabilities) + shifts), probabilities)
        for_rumor, votes = neighbours.votes(claims)
        return (shifted + for_rumor) / (1 + votes)

    def _fit(self) -> tuple[Drift, Neighbours] | None:
        # Labels mostly come oldest first, and the heap is quickest when it meets the newest first.
        newest = [rank[-1] for rank in nlargest(MAX_TEACHING, reversed(self._ranks.values()))]
        known = self._lessons | self._study([id_ for id_ in newest if id_ not in self._lessons])
        self._lessons = {id_: known[id_] for id_ in newest}
        # A post in a language that the model does not cover has no error to learn from.
        lessons = [lesson for lesson in self._lessons.values() if lesson.probability is not None]
        if not lessons:
            return None
        claims, labels, probabilities = zip(*lessons, strict=True)
        rumor = np.array(labels, dtype=float)
        return Drift(claims, rumor, logit(np.array(probabilities))), Neighbours(claims, rumor)

    def _study(self, ids: Sequence[str]) -> dict[str, _Lesson]:
        examples = [self._examples[id_] for id_ in ids]
        verdicts = score([Window(it.source) for it in examples if it.source], self.model)
        return {
            id_: _Lesson(claim(verdict.text), example.ruling.label == "rumor", verdict.probability)
            for id_, example, verdict in zip(ids, examples, verdicts, strict=True)
        }
