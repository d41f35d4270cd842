"""A member that reads one of the papers' tables of features."""

from collections.abc import Callable, Sequence
from typing import ClassVar, Self

import numpy as np
from msgspec import Struct

from featurizers.papers.counts import Features
from featurizers.papers.lexicon import Lexicon
from featurizers.papers.linguistic import linguistic
from featurizers.papers.metadata import metadata
from featurizers.papers.reactions import reactions
from featurizers.papers.weibo import weibo
from models.member import Evidence, Examples
from models.papers.columns import logged
from models.papers.head import Head
from models.papers.options import Options
from models.papers.selection import Selection
from posts.window import Window

TABLES: dict[str, Callable[..., Features]] = {
    table.__name__: table for table in (metadata, reactions, linguistic, weibo)
}


class Table(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "table"
    table: str
    lexicon: Lexicon | None
    head: Head

    @classmethod
    def fit(
        cls,
        examples: Examples,
        seed: int,
        options: Options,
        *,
        table: str,
        learner: str,
        select: Selection | None = None,
    ) -> Self:
        lexicon = options.emotions if table == "weibo" else None
        numbers = logged(_features(table, lexicon, window) for window in examples.windows)
        known = ~np.isnan(numbers).all(axis=1)
        learner = options.classifier or learner
        head = Head.fit(learner, numbers[known], examples.labels[known], seed, select)
        return cls(table, lexicon, head)

    def features(self, window: Window) -> Features:
        return _features(self.table, self.lexicon, window)

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        """It abstains where no feature is known, as the reactions are before the first reply."""
        numbers = logged(map(self.features, windows))
        return np.where(np.isnan(numbers).all(axis=1), np.nan, self.head.log_odds(numbers))

    def evidence(self, window: Window) -> list[Evidence]:
        """The effect of each fact about the author, against the mean author of training."""
        features = self.features(window)
        facts = {n: v for n, v in features.items() if n.startswith("author") and v is not None}
        variants = [features, *(features | {name: None} for name in facts)]
        whole, *without = self.head.log_odds(logged(variants)).tolist()
        return [
            Evidence("author", f"{name}: {_shown(value)}", whole - rest)
            for (name, value), rest in zip(facts.items(), without, strict=True)
        ]


def _features(table: str, lexicon: Lexicon | None, window: Window) -> Features:
    return TABLES[table](window, lexicon) if lexicon else TABLES[table](window)


def _shown(value: float) -> str:
    return ("yes" if value else "no") if isinstance(value, bool) else f"{round(value):,}"
