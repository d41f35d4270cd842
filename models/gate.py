"""The gate: a candidate is promoted only if it is surely better on labels that it has not seen."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from models.evaluation.metrics import resamples
from models.evaluation.overlap import duplicate_groups
from models.live import Example, Learner
from models.model import Model
from models.scorer import score
from posts.label import Ruling
from posts.window import Window, reply_order

MIN_HELD_OUT = 50
MIN_PER_CLASS = 5  # on one class alone, a model that always names it would win
HELD_OUT_SHARE = 0.3
CONFIDENCE = 0.95
MARGIN = 0.005  # of log loss. A smaller gain is not worth rescoring every conversation
_SUREST = 1e-3  # bounds the loss of one mistaken label

Labelled = tuple[Window, Ruling]


class Division(NamedTuple):
    earlier: list[Labelled]
    held_out: list[Labelled]


class Finding(NamedTuple):
    passed: bool
    reason: str
    figures: dict[str, float]


def is_rumor(labelled: Sequence[Labelled]) -> np.ndarray:
    return np.array([ruling.label == "rumor" for _, ruling in labelled], dtype=bool)


def divide(current: Model, labelled: Sequence[Labelled]) -> Division:
    """Holds out the newest labels that the model was not trained on, with their near-duplicates."""
    ordered = sorted(labelled, key=lambda it: (it[1].labelled_at, reply_order(it[0].source)))
    groups, rumor = _groups(ordered), is_rumor(ordered)
    fresh = ~np.isin(groups, groups[current.trained_on(window.id for window, _ in ordered)])
    wanted = max(MIN_HELD_OUT, HELD_OUT_SHARE * fresh.sum())
    classes = np.bincount(2 * groups + rumor, minlength=2 * len(groups)).reshape(-1, 2)
    held, counts = [], np.zeros(2, dtype=int)
    for group in dict.fromkeys(groups[fresh][::-1].tolist()):
        if counts.sum() < wanted or classes[group][counts < MIN_PER_CLASS].any():
            held.append(group)
            counts += classes[group]
    division = Division([], [])
    for pair, is_held in zip(ordered, np.isin(groups, held), strict=True):
        (division.held_out if is_held else division.earlier).append(pair)
    return division


def judge(current: Model, candidate: Model, division: Division, seed: int = 0) -> Finding:
    """Each model is judged as it would serve: with a live learner that has the earlier labels."""
    rumor, known = is_rumor(division.held_out), is_rumor(division.earlier)
    base_rate = float((known.sum() + 1) / (len(known) + 2))
    ours = _losses(rumor, _probabilities(candidate, division, base_rate))
    rivals = {
        "constant": _losses(rumor, np.full(len(rumor), base_rate)),
        "current": _losses(rumor, _probabilities(current, division, base_rate)),
    }
    draws = list(resamples(_groups(division.held_out), seed))
    figures = {"candidate_log_loss": float(ours.mean())}
    for name, theirs in rivals.items():
        gains = [np.average(theirs - ours, weights=weights) for weights in draws]
        figures[f"{name}_log_loss"] = float(theirs.mean())
        figures[f"margin_over_{name}"] = float(np.quantile(gains, 1 - CONFIDENCE))

    opening = f"On the newest {len(rumor):,} labels, the candidate's log loss of {ours.mean():.3f}"
    for name, whose in {"constant": "a constant guess's", "current": "the current model's"}.items():
        theirs = rivals[name]
        if not figures[f"margin_over_{name}"] >= MARGIN:
            how = "is too close to" if ours.mean() < theirs.mean() else "does not beat"
            return Finding(False, f"{opening} {how} {whose} {theirs.mean():.3f}.", figures)
    return Finding(
        True,
        f"{opening} beats the current model's {rivals['current'].mean():.3f} and a constant "
        f"guess's {rivals['constant'].mean():.3f} by more than chance.",
        figures,
    )


def _groups(labelled: Sequence[Labelled]) -> np.ndarray:
    return duplicate_groups([window.source.text for window, _ in labelled])


def _probabilities(model: Model, division: Division, base_rate: float) -> np.ndarray:
    learner = Learner(model)
    learner.update({window.id: Example(window.source, said) for window, said in division.earlier})
    verdicts = score([window for window, _ in division.held_out], model, learner)
    # To leave a post unscored is to know no more than the base rate.
    return np.array([base_rate if v.probability is None else v.probability for v in verdicts])


def _losses(rumor: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    return -np.log(np.where(rumor, probabilities, 1 - probabilities).clip(_SUREST))
