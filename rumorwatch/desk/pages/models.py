"""The models: how they are doing, and which one serves."""

from collections.abc import Sequence
from statistics import fmean

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from msgspec import Struct

from rumorwatch.desk.inputs import from_form
from rumorwatch.desk.services import services
from store import performance, registry, retrainings
from store.performance import Outcome, Traffic

routes = Blueprint("models", __name__)

_HOURS = 48
_DECISIONS = 10


class _Change(Struct):
    current: str  # as the page showed it
    version: str | None = None  # to promote; with none, the latest promotion is undone


class Share(Struct):
    value: float | None
    of: int

    @classmethod
    def true_in(cls, facts: Sequence[bool]) -> "Share":
        return cls(fmean(facts) if facts else None, len(facts))


class Preview(Struct):
    threshold: float
    per_hour: float
    precision: Share
    recall: Share  # on spot checks alone: nobody goes looking for the rumors that were missed


@routes.get("/models")
def page() -> str:
    with services.database.transaction() as connection:
        entries = registry.entries(connection)
        passed = {run.candidate_version: run.reason for run in retrainings.promoted(connection)}
        can_roll_back = performance.standing_promotions(connection) > 1
        decisions = performance.decisions(connection, _DECISIONS)
        hours = performance.accuracy_by_hour(connection, _HOURS)
        outcomes, traffic = performance.outcomes(connection), performance.traffic(connection)
    current = next(entry.version for entry in entries if entry.current)
    model = services.explainer.model(current)
    threshold = model.threshold if services.threshold is None else services.threshold
    thresholds = sorted({threshold, *(step / 20 for step in range(1, 20))})
    checked = [it for it in outcomes if it.spot_check]
    return render_template(
        "models.html",
        entries=entries[::-1],
        current=current,
        passed=passed,
        can_roll_back=can_roll_back,
        decisions=decisions,
        weights=model.weights(),
        card=model.card,
        hours=hours,
        accuracy=Share.true_in([it.flagged == it.rumor for it in outcomes]),
        checked=Share.true_in([it.flagged == it.rumor for it in checked]),
        missed=Share.true_in([not it.flagged for it in checked if it.rumor]),
        flag_rate=Share.true_in([it.flagged for it in traffic.verdicts]),
        threshold=threshold,
        previews=[_preview(it, traffic, outcomes) for it in thresholds],
    )


@routes.post("/models")
def change() -> ResponseReturnValue:
    wanted = from_form(_Change)
    with services.database.transaction("exclusive") as connection:
        # Or a double click, or two people with one idea, would roll back twice.
        if registry.current_version(connection) != wanted.current:
            abort(409, "The current model changed after you opened the page. Nothing was done.")
        if wanted.version:
            registry.promote(connection, wanted.version)
        else:
            registry.roll_back(connection)
    return redirect(url_for(".page", _anchor="versions"), 303)


def _preview(threshold: float, traffic: Traffic, outcomes: Sequence[Outcome]) -> Preview:
    scored = (it.probability for it in traffic.verdicts if it.probability is not None)
    return Preview(
        threshold,
        sum(probability >= threshold for probability in scored) / traffic.hours,
        Share.true_in([it.rumor for it in outcomes if it.probability >= threshold]),
        Share.true_in(
            [it.probability >= threshold for it in outcomes if it.spot_check and it.rumor]
        ),
    )
