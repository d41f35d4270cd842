"""Tells a report from chatter, which is most of a feed and almost none of a labelled corpus.

Replies stand in for chatter. Sounding like a report does not make a post a rumor, so this member
speaks only against, and abstains on the rest.
"""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.replies import reply_bags
from models.linear import Linear
from models.member import Evidence, Examples
from models.occlusion import word_evidence
from posts.window import Window


class Chatter(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "chatter"
    linear: Linear | None

    @classmethod
    def fit(cls, examples: Examples, seed: int) -> Self:
        sources = [window.source.text for window in examples.windows]
        replies = [reply.text for window in examples.windows for reply in window.replies[::4]]
        if not replies:
            return cls(None)
        is_source = np.arange(len(sources) + len(replies)) < len(sources)
        # Taking a non-rumor for chatter does little harm. The sources together match the replies.
        harm = np.where(examples.labels, 1, 0.1)
        importance = np.concatenate([harm * len(replies) / harm.sum(), np.ones(len(replies))])
        return cls(Linear.fit(reply_bags(sources + replies), is_source, importance, c=2))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        if self.linear is None:
            return np.full(len(windows), np.nan)
        bags = reply_bags([window.source.text for window in windows])
        said = self.linear.bias + self.linear.sums(bags)
        return np.where(said < 0, said, np.nan)

    def evidence(self, window: Window) -> list[Evidence]:
        return word_evidence(self, window)
