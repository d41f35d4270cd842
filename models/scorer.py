"""The one scorer. The worker, `score` and `evaluate` all call it."""

from collections.abc import Sequence
from datetime import UTC, datetime
from math import isnan
from typing import TYPE_CHECKING

import numpy as np

from featurizers.language import language
from models.model import Model
from models.panel import consult
from models.stacker import logit, sigmoid
from models.verdict import Verdict, call
from posts.window import Window

if TYPE_CHECKING:
    from models.live import Learner

LABELS = "labels"
PLACES = 6


def score(
    windows: Sequence[Window],
    model: Model,
    learner: "Learner | None" = None,
    threshold: float | None = None,
) -> list[Verdict]:
    """One verdict for each window. None depends on the others in the batch."""
    threshold = model.threshold if threshold is None else threshold
    covered = [language(window.source) in (None, *model.languages) for window in windows]
    scored = [window for window, known in zip(windows, covered, strict=True) if known]
    numbers = iter(_numbers(scored, model, learner) if scored else ())
    now = datetime.now(UTC)
    verdicts = []
    for window, known in zip(windows, covered, strict=True):
        probability, before, scores, shares = (
            next(numbers) if known else (None, None, dict.fromkeys(model.members), {})
        )
        source = window.source
        verdicts.append(
            Verdict(
                conversation_id=window.id,
                probability=probability,
                label=call(probability, threshold),
                reviewer_label=learner.reviewer_label(window.id) if learner else None,
                model_probability=before,
                replies=len(window.replies),
                scores=scores,
                shares=shares,
                model_version=model.version,
                labels_version=learner.version if learner else 0,
                updated_at=now,
                text=source.text,
                author=(source.author.handle or source.author.id) if source.author else None,
                platform=source.platform,
                created_at=source.created_at,
            )
        )
    return verdicts


def _numbers(
    windows: Sequence[Window], model: Model, learner: "Learner | None"
) -> list[tuple[float, float, dict[str, float | None], dict[str, float]]]:
    """For each window: its probability after and before the labels, its scores and its shares."""
    opinions = consult(model.members, model.triage, windows)
    shares = model.stacker.shares(opinions)
    before = after = sigmoid(sum(shares.values(), np.zeros(len(windows))))
    if learner is not None:
        after = learner.adjust([window.source.text for window in windows], before)
        shares[LABELS] = logit(after) - logit(before)
    scores = {name: sigmoid(said) for name, said in opinions.log_odds.items()}
    return [
        (
            final,
            first,
            {name: None if isnan(p) else p for name, p in zip(scores, own, strict=True)},
            {name: z for name, z in zip(shares, parts, strict=True) if z or name != LABELS},
        )
        for (final, first), own, parts in zip(
            _rows(after, before), _rows(*scores.values()), _rows(*shares.values()), strict=True
        )
    ]


def _rows(*columns: np.ndarray) -> list[list[float]]:
    # Adding zero turns -0.0 into 0.0.
    return (np.column_stack(columns).astype(float).round(PLACES) + 0.0).tolist()
