"""The Weibo paper, split 80/20, and our own `weibo` in five folds."""

from collections.abc import Iterator
from functools import cache
from time import process_time
from typing import Any, NamedTuple

import numpy as np
from sklearn.ensemble import StackingClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.replications.study import SEED, Study, accuracy, as_posted, held_out, truth
from benchmarks.verify import Figure
from featurizers.papers import weibo as features
from models.evaluation.metrics import measure
from models.evaluation.predictions import predict
from models.evaluation.splits import Split, by_folds
from models.papers.classifiers import estimator
from models.papers.columns import Columns, logged
from models.papers.inputs import Inputs
from models.papers.network import Network
from models.papers.selection import chi_square, strongest
from models.papers.system import FOLDS
from models.presets.weibo_stack import PRESET
from posts.dumps import Corpus
from posts.window import MAX_REPLIES, Window

STEP = 5  # reposts in each of the RNN's steps


class Numbers(NamedTuple):
    """The standardised features, computed once for the many comparisons."""

    names: list[str]  # the strongest by chi-square first, as the columns are
    train: np.ndarray
    test: np.ndarray
    labels: np.ndarray
    answers: np.ndarray

    def accuracy(self, learner: str, names: list[str]) -> float:
        columns = [self.names.index(name) for name in names]
        fitted = _learner(learner).fit(self.train[:, columns], self.labels)
        return fitted.score(self.test[:, columns], self.answers)


def stack(study: Study) -> Iterator[Figure]:
    """`weibo-stack`"""
    trials = study.train("weibo-stack", _split(study))
    said = predict(trials)
    yield Figure("Accuracy", accuracy(said))
    yield Figure("Rumor F1", measure(said)["rumor_f1"])
    yield Figure("Accuracy before 2015", accuracy(said[_is_early(trials[0].test.windows)]))
    yield Figure("Accuracy as first posted", accuracy(predict(trials, as_posted)))


def stack_features(study: Study) -> Iterator[Figure]:
    """The stack's accuracy by feature set, by number of features, and with one left out"""
    numbers, window = _numbers(study), study.weibo.windows[0]
    lexicon, chosen = study.options.emotions, numbers.names[:16]
    groups = {
        "Content": list(features.content(window.source, lexicon)),
        "User": list(features.user(window.source)),
        "Propagation": list(features.propagation(window.source)),
        "Deep": list(features.deep(window, lexicon)),
    }
    groups["Basic"] = [name for name in numbers.names if name not in groups["Deep"]]
    for name, group in groups.items():
        yield Figure(f"{name} features", numbers.accuracy("stack", group))
    for name in groups["Deep"]:
        yield Figure(f"Rank of {name}", numbers.names.index(name) + 1)
    for count in (1, 2, 4, 8, 12, 16, 20, 27):
        for learner in ("stack", "svm", "forest", "bayes", "tree"):
            yield Figure(
                f"First {count}: {learner}", numbers.accuracy(learner, numbers.names[:count])
            )
    for name in chosen:
        rest = [other for other in chosen if other != name]
        yield Figure(f"Without {name}", numbers.accuracy("stack", rest))


def stack_baselines(study: Study) -> Iterator[Figure]:
    """The baselines: accuracy, and CPU time once the features are computed"""
    numbers = _numbers(study)
    for name in ("stack", "svm", "tree", "adaboost", "forest", "bayes", "logistic"):
        learner, start = _learner(name), process_time()
        learner.fit(numbers.train[:, :16], numbers.labels)
        fitted = process_time()
        right = learner.predict(numbers.test[:, :16]) == numbers.answers
        yield from _timed(name, right.mean(), fitted - start, process_time() - fitted)

    split, terms = _split(study), TfidfVectorizer(analyzer="char", ngram_range=(1, 2))
    terms.set_params(max_features=5_000, dtype=np.float32).fit(_steps(split.train.windows))
    train, test = (_sequences(terms, corpus.windows) for corpus in (split.train, split.test))
    start = process_time()
    network = Network.fit("tanh_rnn", train, numbers.labels, SEED)
    fitted = process_time()
    right = (network.run(test)[:, 0] >= 0) == numbers.answers
    yield from _timed("tanh-RNN", right.mean(), fitted - start, process_time() - fitted)


def stack_default(study: Study) -> Iterator[Figure]:
    """`default` and `weibo` on the same split: accuracy"""
    for preset in ("weibo", "default"):
        yield Figure(preset, accuracy(study.predict(preset, _split(study))))


def weibo(study: Study) -> Iterator[Figure]:
    """`weibo` in five folds: accuracy"""
    trials = study.train("weibo", *by_folds(study.weibo, Corpus(), seed=SEED))
    said = predict(trials)
    early = said[_is_early([window for trial in trials for window in trial.test.windows])]
    yield Figure("All", accuracy(said), 0.965)
    yield Figure("As first posted", accuracy(predict(trials, as_posted)))
    yield Figure(f"The {len(early):,} posts from before 2015", accuracy(early))
    yield Figure("Always saying rumor, before 2015", early["rumor"].mean())
    yield Figure("Macro-F1 before 2015", measure(early)["macro_f1"])
    apart = by_folds(study.weibo, Corpus(), together=True, seed=SEED)
    yield Figure("With near-duplicates kept together", accuracy(study.predict("weibo", *apart)))


def _split(study: Study) -> Split:
    return held_out(study.weibo, 0.2)


def _is_early(windows: list[Window]) -> list[bool]:
    return [window.source.created_at.year < 2015 for window in windows]


@cache
def _numbers(study: Study) -> Numbers:
    split, lexicon = _split(study), study.options.emotions
    train, test = ([features.weibo(w, lexicon) for w in c.windows] for c in split[1:])
    names, labels = list(train[0]), truth(split.train)
    columns = Columns.fit(logged(train), labels, SEED, strongest(len(names), chi_square))
    ranked = [names[column] for column in columns.kept]
    return Numbers(ranked, columns(logged(train)), columns(logged(test)), labels, truth(split.test))


def _learner(name: str) -> Any:
    if name != "stack":
        return estimator(name, SEED)
    members = [(member, estimator(member, SEED)) for member in PRESET.members]
    last = make_pipeline(StandardScaler(), estimator("logistic", SEED))
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=SEED)
    return StackingClassifier(members, last, cv=folds)


def _timed(name: str, right: float, training: float, testing: float) -> Iterator[Figure]:
    yield Figure(f"{name}: accuracy", right)
    yield Figure(f"{name}: seconds to train", training)
    yield Figure(f"{name}: seconds to test", testing)


def _steps(windows: list[Window]) -> list[str]:
    """For each window: its source, then its reposts a few at a time."""
    steps = []
    for window in windows:
        replies = [reply.text for reply in window.replies]
        steps.append(window.source.text)
        steps += [" ".join(replies[i : i + STEP]) for i in range(0, MAX_REPLIES, STEP)]
    return steps


def _sequences(terms: TfidfVectorizer, windows: list[Window]) -> Inputs:
    vectors = terms.transform(_steps(windows)).toarray()
    rows = np.arange(len(vectors)).reshape(len(windows), -1).tolist()
    return Inputs(np.zeros((len(windows), 0)), rows, vectors)
