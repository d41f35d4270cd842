"""A member that joins a network's last layer to the 13 features, and lets a swarm choose."""

from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.papers.linguistic import linguistic
from models.member import Evidence, Examples
from models.occlusion import word_evidence
from models.papers.columns import logged
from models.papers.head import Head
from models.papers.options import Options
from models.papers.reader import Reader
from models.papers.selection import swarm
from posts.window import Window


class Swarmed(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "swarmed"
    reader: Reader
    head: Head

    @classmethod
    def fit(
        cls, examples: Examples, seed: int, options: Options, *, network: str, learner: str
    ) -> Self:
        reader = Reader.fit(examples, seed, options, network=network)
        numbers, learner = joined(reader, examples.windows), options.classifier or learner
        return cls(reader, Head.fit(learner, numbers, examples.labels, seed, swarm))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        # One at a time: a batch moves the last bit of a sum, which can flip a tree's answer.
        return self.head.log_odds(np.vstack([joined(self.reader, [w]) for w in windows]))

    def evidence(self, window: Window) -> list[Evidence]:
        return word_evidence(self, window)


def joined(reader: Reader, windows: Sequence[Window]) -> np.ndarray:
    return np.hstack([reader.run(windows)[:, 1:], logged(map(linguistic, windows))])
