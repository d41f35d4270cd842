"""A member that reads words in order, with one of the papers' networks."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import ClassVar, NamedTuple, Self

import numpy as np
from msgspec import Struct

from featurizers.memo import Memo
from featurizers.papers.cleaning import cleaned
from featurizers.papers.linguistic import linguistic
from featurizers.text import MAX_CHARACTERS, tokens
from models.member import Evidence, Examples
from models.occlusion import word_evidence
from models.papers.columns import Columns, logged
from models.papers.embedding import Derived, Listed, embedding
from models.papers.inputs import Inputs
from models.papers.network import Network
from models.papers.options import Options
from posts.window import Window

Words = tuple[str, ...]


class Reading(NamedTuple):
    of_replies: bool
    split: Callable[[str], Sequence[str]]
    longest: int  # words
    width: int  # of a word's vector

    def words(self, window: Window) -> Words:
        posts = window.replies if self.of_replies else (window.source,)
        texts = (self.split(post.text[:MAX_CHARACTERS]) for post in posts)
        return tuple(islice(chain.from_iterable(texts), self.longest))


READINGS = {
    "source": Reading(False, tokens, 32, 200),
    "cleaned source": Reading(False, cleaned, 93, 300),
    "cleaned replies": Reading(True, cleaned, 93, 300),
}


class Reader(Struct, frozen=True, eq=False, dict=True):
    kind: ClassVar[str] = "reader"
    reads: str
    embedding: Listed | Derived
    hybrid: Columns | None  # the 13 linguistic and user features, where the network takes them
    network: Network

    @classmethod
    def fit(
        cls,
        examples: Examples,
        seed: int,
        options: Options,
        *,
        network: str,
        reads: str = "source",
        hybrid: bool = False,
    ) -> Self:
        reading = READINGS[reads]
        if reading.of_replies:
            examples = examples.take(np.flatnonzero([len(w.replies) for w in examples.windows]))
        texts, labels = [reading.words(window) for window in examples.windows], examples.labels
        vectors = embedding(texts, options.vectors, reading.width)
        columns = None
        if hybrid:
            columns = Columns.fit(logged(map(linguistic, examples.windows)), labels, seed)
        inputs = _inputs(texts, vectors, _numbers(columns, examples.windows))
        return cls(reads, vectors, columns, Network.fit(network, inputs, labels, seed))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        said = self.run(windows)[:, 0]
        if READINGS[self.reads].of_replies:
            return np.where([len(window.replies) for window in windows], said, np.nan)
        return said

    def run(self, windows: Sequence[Window]) -> np.ndarray:
        """As `Network.run`. A source is read once, however many replies then arrive."""
        texts = map(READINGS[self.reads].words, windows)
        keys = list(zip(texts, map(tuple, _numbers(self.hybrid, windows)), strict=True))
        return np.array(self._known.get(keys, self._run))

    def evidence(self, window: Window) -> list[Evidence]:
        return [] if READINGS[self.reads].of_replies else word_evidence(self, window)

    @cached_property
    def _known(self) -> Memo[tuple[Words, tuple], np.ndarray]:
        return Memo(8_192)

    def _run(self, keys: list[tuple[Words, tuple]]) -> np.ndarray:
        texts, numbers = zip(*keys, strict=True)
        return self.network.run(_inputs(texts, self.embedding, np.array(numbers)))


def _numbers(hybrid: Columns | None, windows: Sequence[Window]) -> np.ndarray:
    return hybrid(logged(map(linguistic, windows))) if hybrid else np.zeros((len(windows), 0))


def _inputs(texts: Sequence[Words], vectors: Listed | Derived, numbers: np.ndarray) -> Inputs:
    rows: dict[str, int] = {}
    sequences = [[rows.setdefault(word, len(rows)) for word in text] for text in texts]
    return Inputs(numbers, sequences, vectors(list(rows)))
