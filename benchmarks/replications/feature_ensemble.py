"""The feature-ensemble paper: PHEME and Twitter15/16, less the unverified rumors, split 85/15."""

from collections.abc import Iterator
from functools import cache

import numpy as np
from msgspec import json
from sklearn.tree import DecisionTreeClassifier

from benchmarks.replications.study import SEED, Study, accuracy, as_posted, held_out, truth
from benchmarks.verify import Figure
from featurizers.papers.metadata import metadata
from models.evaluation.overlap import duplicating, merge
from models.evaluation.predictions import MEMBER, predict
from models.evaluation.splits import Split, select, texts, without
from models.member import Examples
from models.papers.columns import logged
from models.papers.head import Head
from models.papers.selection import point_biserial, strongest
from models.presets import feature_ensemble_replies
from posts.dumps import Corpus
from posts.dumps.files import walk
from posts.window import Window

MEMBERS = ["text", "metadata", "reactions", "ensemble"]


def ensemble(study: Study) -> Iterator[Figure]:
    """`feature-ensemble`: accuracy, its importance tables, and unseen data"""
    split, unverified = _data(study)
    yield Figure("Posts trained on", len(split.train.windows))
    [trial] = study.train("feature-ensemble", split)
    said = predict([trial])
    for name, rows in _parts(study).items():
        yield Figure(f"{name}: posts", rows.sum())
        yield Figure(f"{name}: non-rumors", 1 - said["rumor"][rows].mean())
        for member in MEMBERS:
            yield Figure(f"{name}: {member}", accuracy(said[rows], member))
    yield Figure("As first posted: ensemble", accuracy(predict([trial], as_posted)))
    dropped = predict([trial._replace(test=unverified)])
    yield Figure(f"Flagged, of {len(dropped)} unverified rumors", dropped["flagged"].mean())

    names, numbers = list(metadata(split.train.windows[0])), _metadata(split.train.windows)
    columns = trial.model.members["metadata"].head.columns
    kept = [names[column] for column in columns.kept]
    standard, labels = columns(numbers), truth(split.train)
    for name, correlation in zip(kept, point_biserial(standard, labels), strict=True):
        yield Figure(f"Correlation: {name}", correlation)
    yield from _importances(kept, standard, labels)
    chances = said[[MEMBER + member for member in MEMBERS[:3]]].to_numpy()
    yield from _importances(MEMBERS[:3], chances, said["rumor"].to_numpy())


def ensemble_replies(study: Study) -> Iterator[Figure]:
    """The member in which `feature-ensemble-replies` differs, its Bi-LSTM of replies: accuracy"""
    split = _data(study)[0]
    labels = truth(split.train)
    fit = feature_ensemble_replies.PRESET.members["reactions"]
    member = fit(Examples(split.train.windows, labels, np.ones(len(labels))), SEED, study.options)
    right = (member.log_odds(split.test.windows) >= 0) == truth(split.test)
    for name, rows in _parts(study).items():
        yield Figure(name, right[rows].mean())


def ensemble_dated(study: Study) -> Iterator[Figure]:
    """The metadata network, with each post's age on one fixed day, as the paper has it"""
    split = _data(study)[0]
    column = list(metadata(split.train.windows[0])).index("post age in minutes")
    train, test = (_metadata(corpus.windows) for corpus in (split.train, split.test))
    for numbers, corpus in ((train, split.train), (test, split.test)):
        numbers[:, column] = [-window.source.created_at.timestamp() for window in corpus.windows]
    select_18 = strongest(18, point_biserial)
    head = Head.fit("metadata network", train, truth(split.train), SEED, select_18)
    yield Figure("Accuracy", np.mean((head.log_odds(test) >= 0) == truth(split.test)))


def ensemble_default(study: Study) -> Iterator[Figure]:
    """`default` on the same split: accuracy"""
    [trial] = study.train("default", _data(study)[0])
    said = predict([trial])
    for name, rows in _parts(study).items():
        yield Figure(name, accuracy(said[rows]))
    yield Figure("As first posted", accuracy(predict([trial], as_posted)))
    yield Figure(
        "Unverified rumors flagged",
        predict([trial._replace(test=_data(study)[1])])["flagged"].mean(),
    )


@cache
def _data(study: Study) -> tuple[Split, Corpus]:
    """The split, and the unverified rumors that the paper drops."""
    twitter = without(study.twitter, study.pheme)
    twitter = select(twitter, ~duplicating(texts(twitter), texts(study.pheme)))
    both, ids = merge([study.pheme, twitter]), set()
    for file in walk(study.data / "pheme.tar.xz"):
        if file.parts[-1] == "annotation.json" and file.parts[-3] == "rumours":
            notes = json.decode(file.read())
            if not any(int(notes.get(verdict, 0)) for verdict in ("true", "misinformation")):
                ids.add(file.parts[-2])
    for file in walk(study.data / "twitter15-16.tar.xz"):
        if file.parts[-1] == "label.txt":
            pairs = (line.split(":") for line in file.text().split())
            ids |= {id_ for word, id_ in pairs if word == "unverified" and id_ in twitter.labels}
    unverified = select(both, (window.id in ids for window in both.windows))
    return held_out(without(both, unverified), 0.15), unverified


def _parts(study: Study) -> dict[str, np.ndarray]:
    split = _data(study)[0]
    in_pheme = np.array([window.id in study.pheme.labels for window in split.test.windows])
    return {
        "All": np.ones(len(in_pheme), dtype=bool),
        "PHEME": in_pheme,
        "Twitter15/16": ~in_pheme,
        "No near-duplicate in training": ~duplicating(texts(split.test), texts(split.train)),
    }


def _metadata(windows: list[Window]) -> np.ndarray:
    return logged(map(metadata, windows))


def _importances(names: list[str], numbers: np.ndarray, labels: np.ndarray) -> Iterator[Figure]:
    tree = DecisionTreeClassifier(random_state=SEED).fit(numbers, labels)
    for importance, name in sorted(zip(tree.feature_importances_, names, strict=True))[::-1]:
        yield Figure(f"Importance: {name}", importance)
