"""The attention-LSTM paper: PHEME's five events, in five folds or split 75/25."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from msgspec.structs import replace

from benchmarks.replications.study import SEED, Study, accuracy, as_posted, held_out, truth
from benchmarks.verify import Figure
from models.evaluation.metrics import measure
from models.evaluation.predictions import predict
from models.evaluation.splits import Split, by_folds
from models.evaluation.trials import trained
from models.papers.classifiers import Classifier
from models.papers.head import Head
from models.papers.swarmed import joined
from posts.dumps import Corpus

SEVEN = ("svm", "forest", "logistic", "knn", "bayes", "boosting", "tree")


def thirteen(study: Study) -> Iterator[Figure]:
    """`thirteen-features` under each classifier, in five folds: accuracy"""
    for name in SEVEN:
        options = replace(study.options, classifier=name)
        trials = trained(_folds(study), "thirteen-features", SEED, options)
        yield Figure(name, accuracy(predict(trials)))


def swarms(study: Study) -> Iterator[Figure]:
    """`cnn-swarm` and `lstm-swarm`, split 75/25: accuracy"""
    split = held_out(study.pheme, 0.25)
    labels, answers = truth(split.train), truth(split.test)
    for preset, own in {"cnn-swarm": "knn", "lstm-swarm": "tree"}.items():
        [trial] = study.train(preset, split)
        member = trial.model.members["hybrid"]
        columns = member.head.columns
        yield Figure(f"{preset}: features kept, of {len(columns.means)}", len(columns.kept))
        yield Figure(f"{preset}: {own}", accuracy(predict([trial])))
        # The network and the swarm do not depend on the classifier, so they are fitted once.
        train, test = (joined(member.reader, c.windows) for c in (split.train, split.test))
        heads = {
            name: Head(columns, Classifier.fit(name, columns(train), labels, SEED))
            for name in SEVEN
            if name != own
        }
        heads[f"{own} with no swarm"] = Head.fit(own, train, labels, SEED)
        for name, head in heads.items():
            yield Figure(f"{preset}: {name}", np.mean((head.log_odds(test) >= 0) == answers))
        alone = member.reader.log_odds(split.test.windows) >= 0
        yield Figure(f"{preset}: the network alone", np.mean(alone == answers))


def attention(study: Study) -> Iterator[Figure]:
    """`attention-lstm-text` and `attention-lstm`, in five folds"""
    for preset in ("attention-lstm-text", "attention-lstm"):
        trials = study.train(preset, *_folds(study))
        yield from _figures(preset, predict(trials))
    first = measure(predict(trials, as_posted))
    yield Figure(f"{preset}: weighted F1 as first posted", first["weighted_f1"])


def attention_default(study: Study) -> Iterator[Figure]:
    """`default` on the same splits"""
    yield from _figures("Five folds", study.predict("default", *_folds(study)))
    yield Figure("75/25: accuracy", accuracy(study.predict("default", held_out(study.pheme, 0.25))))


def _folds(study: Study) -> list[Split]:
    return by_folds(study.pheme, Corpus(), seed=SEED)


def _figures(name: str, predictions: pd.DataFrame) -> Iterator[Figure]:
    figures = measure(predictions)
    yield Figure(f"{name}: accuracy", figures["accuracy"])
    yield Figure(f"{name}: weighted F1", figures["weighted_f1"])
    yield Figure(f"{name}: rumor F1", figures["rumor_f1"])
