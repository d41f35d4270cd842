"""scikit-learn's classifiers, kept as ONNX so that a model file needs no pickle."""

import warnings
from collections.abc import Callable
from functools import cached_property
from pkgutil import resolve_name
from typing import Any, Self

import numpy as np
from msgspec import Struct

from featurizers.papers.extra import require
from models.stacker import logit
from posts.errors import RumorwatchError

SUREST = 0.999  # trees and neighbours say 0 and 1, which no label could then move


def _sklearn(name: str, **options: Any) -> Callable[[], Any]:
    return lambda: resolve_name(f"sklearn.{name}")(**options)


def _svm() -> Any:
    calibrated = resolve_name("sklearn.calibration:CalibratedClassifierCV")
    return calibrated(_sklearn("svm:SVC")(), cv=3, ensemble=False)


CLASSIFIERS: dict[str, Callable[[], Any]] = {
    "svm": _svm,
    "forest": _sklearn("ensemble:RandomForestClassifier"),
    "logistic": _sklearn("linear_model:LogisticRegression", max_iter=1_000),
    "knn": _sklearn("neighbors:KNeighborsClassifier"),
    # A hidden unit that one class never fires has no variance, and would outvote all others.
    "bayes": _sklearn("naive_bayes:GaussianNB", var_smoothing=0.01),
    "boosting": _sklearn("ensemble:GradientBoostingClassifier", max_features="sqrt"),
    # Grown in full, it memorises the posts that the network under it got wrong.
    "tree": _sklearn("tree:DecisionTreeClassifier", criterion="entropy", min_samples_leaf=0.02),
    "adaboost": _sklearn("ensemble:AdaBoostClassifier"),
}


def estimator(name: str, seed: int) -> Any:
    if name not in CLASSIFIERS:
        raise RumorwatchError(f"No classifier is named {name!r}. Try: {', '.join(CLASSIFIERS)}.")
    made = CLASSIFIERS[name]()
    return made.set_params(random_state=seed) if "random_state" in made.get_params() else made


class Classifier(Struct, frozen=True, eq=False, dict=True, tag=True):
    onnx: bytes

    @classmethod
    def fit(cls, name: str, numbers: np.ndarray, labels: np.ndarray, seed: int) -> Self:
        convert, numbers = require("skl2onnx").to_onnx, numbers.astype(np.float32)
        fitted = estimator(name, seed).fit(numbers, labels.astype(int))
        # Otherwise the distances are a subgraph with a random name, and no file is repeatable.
        options = {"zipmap": False} | ({"optim": "cdist"} if name == "knn" else {})
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            graph = convert(fitted, numbers[:1], name, options=options, model_optim=False)
        # The converter lists them in the order of a set.
        graph.opset_import.sort(key=lambda opset: opset.domain)
        return cls(graph.SerializeToString())

    def log_odds(self, numbers: np.ndarray) -> np.ndarray:
        (chances,) = self._session.run(["probabilities"], {"X": numbers.astype(np.float32)})
        return logit(np.nan_to_num(chances[:, 1].astype(float), nan=0.5).clip(1 - SUREST, SUREST))

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        return onnxruntime.InferenceSession(self.onnx, options, ["CPUExecutionProvider"])
