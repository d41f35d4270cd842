"""The live protocol: each event is played in time order, while some of its labels come in."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import groupby
from random import Random
from typing import NamedTuple

import pandas as pd
from tqdm import tqdm

from models.evaluation.predictions import tabulate
from models.evaluation.trials import Trial
from models.live import Example, Learner
from models.scorer import score
from models.verdict import Verdict
from posts.dumps import Corpus
from posts.errors import RumorwatchError
from posts.label import Ruling
from posts.post import Post
from posts.window import Window, reply_order


class Reviewer(NamedTuple):
    """A simulated one, who gives the data set's label to posts drawn at random."""

    share: float = 0.1
    delay: timedelta = timedelta(minutes=10)
    mistakes: float = 0.0  # the share of labels that are wrong
    seed: int = 0

    def review(self, source: Post, rumor: bool) -> Example | None:
        # Drawn by id, so that the posts labelled at one share are among those at a higher one.
        draw = Random(f"{self.seed} {source.id}")
        if draw.random() >= self.share:
            return None
        said = rumor != (draw.random() < self.mistakes)
        return Example(source, Ruling("rumor" if said else "non-rumor", _time(source) + self.delay))


def play(trials: Sequence[Trial], reviewer: Reviewer) -> pd.DataFrame:
    """Each post's first verdict: from the source alone, before any reply and its own label."""
    tables = []
    total = sum(len(trial.test.windows) for trial in trials)
    with tqdm(desc="Playing", total=total, unit="post", leave=False, disable=None) as progress:
        for trial in trials:
            events: dict[str | None, list[Post]] = {}
            for window in trial.test.windows:
                events.setdefault(trial.test.events.get(window.id), []).append(window.source)
            verdicts = {}
            for sources in events.values():
                for verdict in _first_verdicts(trial, sorted(sources, key=reply_order), reviewer):
                    verdicts[verdict.conversation_id] = verdict
                    progress.update()
            tables.append(tabulate(trial, [verdicts[window.id] for window in trial.test.windows]))
    return pd.concat(tables, ignore_index=True)


def require_times(corpus: Corpus) -> None:
    for window in corpus.windows:
        _time(window.source)


def _first_verdicts(trial: Trial, sources: list[Post], reviewer: Reviewer) -> Iterator[Verdict]:
    learner = Learner(trial.model)
    reviews = [reviewer.review(source, trial.test.labels[source.id]) for source in sources]
    queue = [(row, example) for row, example in enumerate(reviews) if example]
    arrivals = [(example.ruling.labelled_at, row) for row, example in queue]

    def labels_before(row: int) -> int:
        # The row breaks ties, so that with no delay a label still follows its own post.
        return bisect_right(arrivals, (_time(sources[row]), row - 1))

    for known, rows in groupby(range(len(sources)), labels_before):
        learner.update(
            {sources[row].id: example for row, example in queue[learner.version : known]}
        )
        learner.version = known
        yield from score([Window(sources[row]) for row in rows], trial.model, learner)


def _time(source: Post) -> datetime:
    if source.created_at is None:
        raise RumorwatchError(
            f"The live protocol plays posts in time order, and {source.id} has no `created_at`."
        )
    return source.created_at
