"""Everything that `evaluate` measures on a set of trials."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from models.evaluation.metrics import Outcomes, compare, intervals, measure
from models.evaluation.overlap import duplicate_groups
from models.evaluation.playback import Reviewer, play
from models.evaluation.predictions import MEMBER, at_replies, chatter, predict, without_authors
from models.evaluation.splits import texts
from models.evaluation.trials import Trial

CUTS = (0, 1, 5, 20)


class Report(NamedTuple):
    figures: dict[str, Any]  # what --json prints
    predictions: pd.DataFrame


def report(
    trials: Sequence[Trial],
    *,
    reviewer: Reviewer | None = None,
    rivals: Sequence[Trial] = (),
    seed: int = 0,
) -> Report:
    """With a reviewer, the live protocol. `rivals` are other models on the same conversations."""
    predictions = play(trials, reviewer) if reviewer else predict(trials)
    groups = duplicate_groups([text for trial in trials for text in texts(trial.test)])
    (right_others, false_alarms), (missed, caught) = Outcomes(predictions).confusion().tolist()
    figures = {
        **_summary(predictions, groups, seed),
        "rumors": missed + caught,
        "unscored": int(predictions["probability"].isna().sum()),
        "confusion": {
            "rumor": {"rumor": caught, "non-rumor": missed},
            "non-rumor": {"rumor": false_alarms, "non-rumor": right_others},
        },
        "splits": _by("split", predictions, groups, seed),
        "events": _by("event", predictions, groups, seed),
        "members": _members(predictions, groups, seed),
    }
    if reviewer:
        figures["without_labels"] = _summary(at_replies(trials, 0), groups, seed)
    else:
        cuts = {str(replies): at_replies(trials, replies) for replies in CUTS}
        figures["replies"] = {name: _summary(cut, groups, seed) for name, cut in cuts.items()}
        figures["without_authors"] = _summary(predict(trials, without_authors), groups, seed)
        figures["chatter"] = chatter(trials, seed)
        for name, cut in cuts.items():
            predictions[f"probability_at_{name}"] = cut["probability"]
    if rivals:
        theirs = play(rivals, reviewer) if reviewer else predict(rivals)
        figures["compared"] = {
            "preset": rivals[0].model.card.preset,
            **_summary(theirs, groups, seed),
            **compare(predictions, theirs, groups, seed),
        }
        predictions["compared_probability"] = theirs["probability"]
    return Report(figures, predictions)


def _summary(predictions: pd.DataFrame, groups: np.ndarray, seed: int) -> dict[str, Any]:
    """`groups` has an entry for each row of the table that `predictions` was taken from."""
    return {
        **measure(predictions),
        "intervals": intervals(predictions, groups[predictions.index], seed),
        "posts": len(predictions),
    }


def _by(column: str, predictions: pd.DataFrame, groups: np.ndarray, seed: int) -> dict[str, Any]:
    return {str(name): _summary(part, groups, seed) for name, part in predictions.groupby(column)}


def _members(predictions: pd.DataFrame, groups: np.ndarray, seed: int) -> dict[str, Any]:
    """Each member alone at a threshold of 0.5, on the posts where it did not abstain."""
    members = {}
    for column in predictions.filter(regex=f"^{MEMBER}"):
        said = predictions.dropna(subset=column)
        if len(said):
            alone = said.assign(probability=said[column], flagged=said[column] >= 0.5)
            members[column.removeprefix(MEMBER)] = _summary(alone, groups, seed)
    return members
