"""The data sets, and what the papers' experiments have in common."""

from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace
from sklearn.model_selection import train_test_split

from models.evaluation.predictions import MEMBER, predict
from models.evaluation.splits import Split, select
from models.evaluation.trials import Trial, labelled, trained
from models.papers.options import Options
from posts.dumps import Corpus
from posts.window import Window

SEED = 0


class Study:
    """Each data set is read on first use."""

    def __init__(self, data: Path, vectors: Path | None) -> None:
        self.data = data
        self.options = Options(vectors, data / "dutir-lexicon.tar.xz")

    @cached_property
    def pheme(self) -> Corpus:
        return labelled([self.data / "pheme.tar.xz"])

    @cached_property
    def twitter(self) -> Corpus:
        return labelled([self.data / "twitter15-16.tar.xz"])

    @cached_property
    def weibo(self) -> Corpus:
        return labelled([self.data / "weibo.tar.xz"])

    def train(self, preset: str, *splits: Split) -> list[Trial]:
        return trained(splits, preset, SEED, self.options)

    def predict(self, preset: str, *splits: Split) -> pd.DataFrame:
        return predict(self.train(preset, *splits))


def truth(corpus: Corpus) -> np.ndarray:
    return np.array([corpus.labels[window.id] for window in corpus.windows])


def held_out(corpus: Corpus, share: float) -> Split:
    rows = np.arange(len(corpus.windows))
    _, test = train_test_split(rows, test_size=share, stratify=truth(corpus), random_state=SEED)
    return Split("test", select(corpus, ~np.isin(rows, test)), select(corpus, np.isin(rows, test)))


def accuracy(predictions: pd.DataFrame, member: str | None = None) -> float:
    """A member that abstains has not flagged the post."""
    flagged = predictions[MEMBER + member] >= 0.5 if member else predictions["flagged"]
    return float((flagged == predictions["rumor"]).mean())


def as_posted(window: Window) -> Window:
    """As a live stream first shows it: with no replies, and nothing yet counted."""
    counts = [n for n in ("reposts", "comments", "likes") if getattr(window.source, n) is not None]
    return Window(replace(window.source, **dict.fromkeys(counts, 0)))
