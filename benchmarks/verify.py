"""Prints every accuracy figure in the docs beside its target. `make verify` runs it."""

import sys
from collections.abc import Iterator
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from random import Random
from time import process_time
from typing import Annotated, NamedTuple

import numpy as np
import typer

from models.candidate import propose
from models.evaluation import splits
from models.evaluation.metrics import measure
from models.evaluation.overlap import concerning
from models.evaluation.playback import Reviewer, play
from models.evaluation.predictions import at_replies, chatter, predict, without_authors
from models.evaluation.splits import texts
from models.evaluation.trials import Trial, labelled, trained
from models.gate import Division, judge
from models.live import Example, Learner
from models.scorer import score
from posts.dumps import Corpus
from posts.errors import RumorwatchError
from posts.label import UNDATED, Class, Ruling
from posts.post import Post
from posts.window import Window, reply_order

DRAWS = 5  # of the posts that get a label, where only some do


class Figure(NamedTuple):
    name: str
    value: float
    target: float | None = None
    lower_is_better: bool = False

    @property
    def missed(self) -> bool:
        if self.target is None:
            return False
        return not (
            self.value <= self.target if self.lower_is_better else self.value >= self.target
        )

    def __str__(self) -> str:
        line = f"  {self.name:<68}{self.value:7.4f}"
        if self.target is None:
            return line
        sign = "<=" if self.lower_is_better else ">="
        return f"{line}  {sign} {self.target:.3f}  {'MISSED' if self.missed else 'met'}"


class Study:
    """The data, and the models that several measures share. Each is made on first use."""

    def __init__(self, data: Path, preset: str) -> None:
        self.preset = preset
        self.twitter = labelled([data / "twitter15-16.tar.xz"])
        self.pheme = labelled([data / "pheme.tar.xz"])

    @cached_property
    def by_event(self) -> list[Trial]:
        return trained(splits.by_events(self.pheme, self.twitter), self.preset)


def folds(study: Study) -> Iterator[Figure]:
    """PHEME in 5 folds, also trained on Twitter15/16"""
    trials = trained(splits.by_folds(study.pheme, study.twitter), study.preset)
    predictions = predict(trials)
    whole, first = measure(predictions), measure(at_replies(trials, 0))
    yield Figure("Accuracy", whole["accuracy"])
    yield Figure("Weighted F1", whole["weighted_f1"], 0.895)
    yield Figure("Rumor F1", whole["rumor_f1"], 0.845)
    yield Figure("AUC", whole["auc"])
    yield Figure("Weighted F1 with no replies yet", first["weighted_f1"], 0.885)
    anonymous = measure(predict(trials, without_authors))
    yield Figure("Weighted F1 with authors removed", anonymous["weighted_f1"])
    cases = {"at 0 replies": first, "at 20 replies": whole, "with authors removed": anonymous}
    for name, figures in cases.items():
        yield Figure(f"Calibration error {name}", figures["ece"], 0.03, lower_is_better=True)
    english = [w.source.language == "en" for trial in trials for w in trial.test.windows]
    yield Figure("English sources scored", predictions["probability"][english].notna().mean(), 1)
    if rates := chatter(trials):
        yield Figure("Chatter scored", rates["scored"], 0.85)
        yield Figure("Chatter flagged, of that scored", rates["flagged"], 0.05, True)


def negatives(study: Study) -> Iterator[Figure]:
    """The same folds with the preset no-chatter, which uses no replies as negatives"""
    trials = trained(splits.by_folds(study.pheme, study.twitter), "no-chatter")
    yield Figure("Weighted F1", measure(predict(trials))["weighted_f1"])
    if rates := chatter(trials):
        yield Figure("Chatter flagged, of that scored", rates["flagged"])


def events(study: Study) -> Iterator[Figure]:
    """Each PHEME event held out in turn, also trained on the rest of Twitter15/16"""
    predictions = predict(study.by_event)
    pooled = measure(predictions)
    yield Figure("Pooled macro-F1", pooled["macro_f1"], 0.73)
    yield Figure("Pooled rumor F1", pooled["rumor_f1"], 0.65)
    yield Figure("Pooled AUC", pooled["auc"])
    yield Figure("Pooled calibration error", pooled["ece"])
    for name, part in predictions.groupby("event"):
        yield Figure(f"Macro-F1 on {name}", measure(part)["macro_f1"])
    if rates := chatter(study.by_event):
        yield Figure("Chatter flagged, of that scored", rates["flagged"])


def grouped(study: Study) -> Iterator[Figure]:
    """PHEME in 5 folds with near-duplicates kept together, also trained on Twitter15/16"""
    parts = splits.by_folds(study.pheme, study.twitter, together=True)
    figures = measure(predict(trained(parts, study.preset)))
    yield Figure("Weighted F1", figures["weighted_f1"])
    yield Figure("Rumor F1", figures["rumor_f1"])


def twitter(study: Study) -> Iterator[Figure]:
    """Twitter15/16 in 5 folds with near-duplicates kept together, also trained on PHEME"""
    parts = splits.by_folds(study.twitter, study.pheme, together=True)
    figures = measure(predict(trained(parts, study.preset)))
    yield Figure("AUC", figures["auc"], 0.92)
    yield Figure("Macro-F1", figures["macro_f1"])


def transfer(study: Study) -> Iterator[Figure]:
    """Trained on PHEME alone, tested on Twitter15/16 less the posts that they share"""
    [trial] = trained(splits.across(study.pheme, Corpus(), study.twitter), study.preset)
    predictions = predict([trial])
    related = [
        concerning(texts(trial.test), texts(event.test), texts(event.train))
        for event in splits.by_events(study.pheme, Corpus())
    ]
    yield Figure("AUC", measure(predictions)["auc"])
    yield Figure("Macro-F1", measure(predictions)["macro_f1"])
    unrelated = measure(predictions[~np.any(related, axis=0)])
    yield Figure("AUC without the posts that may concern a PHEME event", unrelated["auc"])


def live(study: Study) -> Iterator[Figure]:
    """Each event held out and played in time order: pooled macro-F1 of first verdicts"""

    def played(reviewer: Reviewer) -> float:
        seeds = range(1 if reviewer.share == 1 else DRAWS)
        runs = [play(study.by_event, reviewer._replace(seed=seed)) for seed in seeds]
        return float(np.mean([measure(run)["macro_f1"] for run in runs]))

    alone = measure(at_replies(study.by_event, 0))["macro_f1"]
    yield Figure("No labels", alone)
    yield Figure(f"One in ten, 10 minutes late (mean of {DRAWS} draws)", played(Reviewer()), 0.79)
    yield Figure("The same, with a tenth of them wrong", played(Reviewer(mistakes=0.1)), alone)
    yield Figure("All, 10 minutes late", played(Reviewer(1)), 0.84)
    yield Figure("The same, with a tenth of them wrong", played(Reviewer(1, mistakes=0.1)), alone)
    yield Figure("All, 60 minutes late", played(Reviewer(1, timedelta(hours=1))))


def reach(study: Study) -> Iterator[Figure]:
    """One label, on each of 40 missed rumors of each held-out event"""
    crossed, moved = [], []
    for trial in study.by_event:
        sources = [Window(window.source) for window in trial.test.windows]
        missed = [
            window.source
            for window, verdict in zip(sources, score(sources, trial.model), strict=True)
            if trial.test.labels[window.id] and verdict.label == "non-rumor"
        ]
        others = [Window(w.source) for w in study.pheme.windows if w.id not in trial.test.labels]
        unrelated = [v for v in score(Random(0).sample(others, 1000), trial.model) if v.probability]
        before = np.array([verdict.probability for verdict in unrelated])
        for source in Random(0).sample(missed, min(40, len(missed))):
            learner = Learner(trial.model)
            learner.update({source.id: Example(source, Ruling("rumor", UNDATED))})
            [verdict] = score([Window(_reworded(source))], trial.model, learner)
            crossed.append(verdict.label == "rumor")
            moved.append(abs(learner.adjust([v.text for v in unrelated], before) - before))
    yield Figure("Rewordings that are then flagged", float(np.mean(crossed)))
    for limit in (0.02, 0.001):
        still = float(np.mean(np.array(moved) < limit))
        yield Figure(f"Other events' posts that move by less than {limit}", still)


def _reworded(source: Post) -> Post:
    """A mechanical paraphrase: a third of the words go, and others come."""
    kept = [word for index, word in enumerate(source.text.split()) if index % 3 != 2]
    return Post("reworded", f"Just heard that {' '.join(kept)}, apparently", language="en")


def cost(study: Study) -> Iterator[Figure]:
    """One more label, then a pass over all of PHEME's sources: means of 20"""
    model, sources = study.by_event[0].model, [window.source for window in study.pheme.windows]
    stored = texts(study.pheme)
    before = np.array([v.probability or 0 for v in score(list(map(Window, sources)), model)])
    drawn = Random(0).sample(sources, len(sources))

    def change(number: int) -> dict[str, Example]:
        source = drawn[number % len(drawn)]
        label: Class = "rumor" if study.pheme.labels[source.id] else "non-rumor"
        return {str(number): Example(source, Ruling(label, UNDATED + timedelta(number / 1000)))}

    for count in (100, 1000, 100_000):
        learner, samples = Learner(model), []
        for number in range(count):
            learner.update(change(number))
        last = learner.adjust(stored, before)
        for number in range(count, count + 20):
            start = process_time()
            learner.update(change(number))
            now = learner.adjust(stored, before)
            samples.append((process_time() - start, np.mean(abs(now - last) >= 0.001)))
            last = now
        seconds, moved = np.mean(samples, axis=0)
        yield Figure(f"With {count:,} labels: CPU seconds", seconds)
        yield Figure(f"With {count:,} labels: posts that move by 0.001 or more", moved)


def retraining(study: Study) -> Iterator[Figure]:
    """Retraining on the first 70% of a held-out event, with no base, scored on the rest"""
    promoted, better, fooled = 0, 0, []
    for trial in study.by_event:
        windows = sorted(trial.test.windows, key=lambda window: reply_order(window.source))
        truth = [trial.test.labels[window.id] for window in windows]
        cut = int(0.7 * len(windows))
        earlier, later = _rulings(windows[:cut], truth[:cut]), _rulings(windows[cut:], truth[cut:])
        decision = propose(trial.model, earlier)
        if candidate := decision.candidate:
            name = f"{trial.name}, {'promoted' if decision.promote else 'refused'}"
            gains = []
            for how, taught in {"alone": [], "with the learner": earlier}.items():
                figures = judge(trial.model, candidate, Division(taught, later)).figures
                gains.append(figures["current_log_loss"] - figures["candidate_log_loss"])
                yield Figure(f"{name}: fall in log loss, {how}", gains[-1])
            promoted += decision.promote
            better += decision.promote and min(gains) > 0
        for seed in range(4):
            shuffled = _rulings(windows[:cut], Random(seed).sample(truth[:cut], cut))
            fooled.append(propose(trial.model, shuffled).promote)
    yield Figure("Events where the candidate is promoted", promoted, 1)
    yield Figure("Of those, where it is better later in both ways", better, promoted)
    yield Figure(f"Promotions in {len(fooled)} runs on shuffled labels", sum(fooled), 0, True)


def _rulings(windows: list[Window], truth: list[bool]) -> list[tuple[Window, Ruling]]:
    return [
        (window, Ruling("rumor" if rumor else "non-rumor", window.source.created_at or UNDATED))
        for window, rumor in zip(windows, truth, strict=True)
    ]


_OF_THE_MODEL = folds, negatives, events, grouped, twitter, transfer
_OF_LEARNING = live, reach, cost, retraining
MEASURES = {run.__name__: run for run in (*_OF_THE_MODEL, *_OF_LEARNING)}


def verify(
    data: Annotated[Path, typer.Argument(help="Holds pheme.tar.xz and twitter15-16.tar.xz.")],
    names: Annotated[
        list[str] | None, typer.Argument(help=f"Only these measures: {', '.join(MEASURES)}.")
    ] = None,
    preset: str = "default",
) -> None:
    """Print every accuracy figure beside its target."""
    if unknown := [name for name in names or () if name not in MEASURES]:
        raise RumorwatchError(f"No measure is named {unknown[0]!r}. Try: {', '.join(MEASURES)}.")
    study, missed = Study(data, preset), 0
    for name in names or MEASURES:
        print(f"{name}: {MEASURES[name].__doc__}", flush=True)
        for figure in MEASURES[name](study):
            print(figure, flush=True)
            missed += figure.missed
    print(f"Targets missed: {missed}.")


if __name__ == "__main__":
    try:
        typer.run(verify)
    except RumorwatchError as error:
        sys.exit(str(error))
