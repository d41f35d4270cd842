"""Ways to divide labelled conversations into those trained on and those scored."""

from collections import Counter
from collections.abc import Iterable
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from models.evaluation.overlap import concerning, duplicate_groups, duplicating, merge
from posts.dumps import Corpus, read_table
from posts.dumps.ids import exact_id
from posts.dumps.spellings import folded
from posts.errors import RumorwatchError

FOLDS = 5
_ID_COLUMNS, _PART_COLUMNS = ("id", "conversation_id"), ("split", "fold")
_PARTS = {"train": "train", "training": "train", "test": "test", "testing": "test"}
_PARTS |= dict.fromkeys(("dev", "val", "valid", "validation"), "dev")


class Split(NamedTuple):
    name: str
    train: Corpus
    test: Corpus


def texts(corpus: Corpus) -> list[str]:
    return [window.source.text for window in corpus.windows]


def select(corpus: Corpus, keep: Iterable[bool]) -> Corpus:
    windows = list(compress(corpus.windows, keep))
    return Corpus(
        windows,
        {w.id: corpus.labels[w.id] for w in windows if w.id in corpus.labels},
        {w.id: corpus.events[w.id] for w in windows if w.id in corpus.events},
    )


def without(corpus: Corpus, other: Corpus) -> Corpus:
    ids = {window.id for window in other.windows}
    return select(corpus, (window.id not in ids for window in corpus.windows))


def in_event(corpus: Corpus, name: str) -> np.ndarray:
    events = (folded(corpus.events.get(window.id, "")) for window in corpus.windows)
    return np.array([bool(event) and event == folded(name) for event in events], dtype=bool)


def by_folds(corpus: Corpus, also: Corpus, *, together: bool = False, seed: int = 0) -> list[Split]:
    """Stratified. With `together`, near-duplicates share a fold."""
    truth = np.array([corpus.labels[window.id] for window in corpus.windows])
    groups = duplicate_groups(texts(corpus)) if together else np.arange(len(truth))
    rumors, others = len(set(groups[truth])), len(set(groups[~truth]))
    if min(rumors, others) < FOLDS:
        raise RumorwatchError(
            f"{FOLDS} folds need {FOLDS} distinct posts of each class, and there are "
            f"{rumors} rumors and {others} non-rumors."
        )
    folds = (StratifiedGroupKFold if together else StratifiedKFold)(
        FOLDS, shuffle=True, random_state=seed
    )
    parts = np.zeros(len(truth), dtype=int)
    for number, (_, test) in enumerate(folds.split(truth, truth, groups if together else None), 1):
        parts[test] = number
    return [_split(f"fold {n}", corpus, parts != n, parts == n, also) for n in np.unique(parts)]


def by_events(corpus: Corpus, also: Corpus) -> list[Split]:
    """Each event is held out in turn, along with the posts of `also` that concern it."""
    events = np.array([corpus.events.get(window.id, "") for window in corpus.windows])
    if unnamed := int((events == "").sum()):
        raise RumorwatchError(
            f"Holding out events needs an `event` for every labelled post, and {unnamed:,} of "
            f"{len(events):,} have none. Add the column, or use --protocol folds."
        )
    names = np.unique(events).tolist()
    if len(names) < 2:
        raise RumorwatchError(
            f"Holding out events needs at least two, and the only one is {names[0]!r}. "
            "Use --protocol folds, or measure a trained model on it with --model."
        )
    splits = []
    for name in names:
        test, rest = select(corpus, events == name), select(corpus, events != name)
        related = concerning(texts(also), texts(test), texts(rest)) | in_event(also, name)
        splits.append(Split(name, merge([rest, without(select(also, ~related), corpus)]), test))
    return splits


def across(corpus: Corpus, also: Corpus, test: Corpus) -> list[Split]:
    """A second data set, less the posts that the training data holds or nearly duplicates."""
    train = merge([corpus, also])
    test = without(test, train)
    test = select(test, ~duplicating(texts(test), texts(train)))
    if not test.windows:
        raise RumorwatchError("Every post of --test is in the training data, or nearly so.")
    return [Split("test", train, test)]


def by_file(corpus: Corpus, also: Corpus, path: Path) -> list[Split]:
    """The user's own: `train` and `test`, or names of folds that are each held out in turn."""
    # Training makes its own inner splits, so it has no use for `dev`.
    listed = {id_: part for id_, part in _read_parts(path, corpus).items() if part != "dev"}
    parts = np.array([listed.get(window.id, "") for window in corpus.windows])
    names = set(listed.values())
    if names & {"train", "test"}:
        if strange := sorted(names - {"train", "test"}):
            raise RumorwatchError(f"{path}: {strange[0]!r} is none of train, dev and test.")
        if lacking := sorted({"train", "test"} - names):
            raise RumorwatchError(f"{path} marks no post as {lacking[0]}.")
        return [_split("test", corpus, parts == "train", parts == "test", also)]
    if len(names) < 2:
        raise RumorwatchError(f"{path} needs `train` and `test`, or at least two folds.")
    (_, most), *_, (rarest, fewest) = Counter(listed.values()).most_common()
    if fewest == 1 and most >= FOLDS:
        raise RumorwatchError(f"{path}: only one post is in fold {rarest!r}. Is it misspelt?")
    return [
        _split(f"fold {name}", corpus, (parts != name) & (parts != ""), parts == name, also)
        for name in sorted(names)
    ]


def _split(name: str, corpus: Corpus, train: np.ndarray, test: np.ndarray, also: Corpus) -> Split:
    held, extra = select(corpus, test), without(also, corpus)
    extra = select(extra, ~duplicating(texts(extra), texts(held)))
    return Split(name, merge([select(corpus, train), extra]), held)


def _read_parts(path: Path, corpus: Corpus) -> dict[str, str]:
    parts: dict[str, str] = {}
    for row in read_table(path, _ID_COLUMNS, _PART_COLUMNS):
        with row.blamed():
            id_, part = row.get(*_ID_COLUMNS), folded(row.get(*_PART_COLUMNS))
            if not (id_ and part):
                raise RumorwatchError("it needs both an id and a split")
            id_, part = exact_id(id_), _PARTS.get(part, part.removesuffix(".0"))
            if id_ not in corpus.labels:
                raise RumorwatchError(f"{id_} is not a labelled conversation of the dump")
            if parts.setdefault(id_, part) != part:
                raise RumorwatchError(f"{id_} is in both {parts[id_]} and {part}")
    return parts
