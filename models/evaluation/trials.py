"""A trial pairs a model with labelled conversations that it was not trained on."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from models.evaluation.overlap import merge
from models.evaluation.splits import Split, select
from models.model import Model
from models.papers.options import NO_OPTIONS, Options
from models.training import train
from posts.dumps import Corpus, load
from posts.errors import RumorwatchError


class Trial(NamedTuple):
    name: str
    model: Model
    test: Corpus


def labelled(paths: Iterable[Path], read: Callable[[Path], Corpus] = load) -> Corpus:
    """The labelled conversations of some dumps, each id once."""
    corpora = []
    for path in paths:
        corpus = read(path)
        if not corpus.labels:
            raise RumorwatchError(
                f"{path} has no labelled post. A table needs a `label` column: rumor or non-rumor."
            )
        corpora.append(select(corpus, (window.id in corpus.labels for window in corpus.windows)))
    return merge(corpora)


def fit(corpus: Corpus, preset: str, seed: int, options: Options = NO_OPTIONS) -> Model:
    ids = [window.id for window in corpus.windows]
    events = [corpus.events.get(id_, "") for id_ in ids] if corpus.events else None
    labels = [corpus.labels[id_] for id_ in ids]
    return train(corpus.windows, labels, events=events, preset=preset, seed=seed, options=options)


def trained(
    splits: Sequence[Split], preset: str, seed: int = 0, options: Options = NO_OPTIONS
) -> list[Trial]:
    trials = []
    for split in tqdm(splits, f"Evaluating {preset}", unit="split", leave=False, disable=None):
        try:
            trials.append(Trial(split.name, fit(split.train, preset, seed, options), split.test))
        except RumorwatchError as error:
            # Its counts are those of one training set, and would not match the user's dump.
            raise RumorwatchError(f"With {split.name!r} held out: {error}") from None
    return trials


def given(model: Model, corpus: Corpus) -> list[Trial]:
    unseen = select(corpus, ~model.trained_on(window.id for window in corpus.windows))
    if not unseen.windows:
        raise RumorwatchError(
            f"The model was trained on all {len(corpus.windows):,} of these posts, so they cannot "
            "measure it. Leave out --model to measure its preset."
        )
    return [Trial("test", model, unseen)]
