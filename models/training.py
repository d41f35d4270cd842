"""Fits a preset's members, then their stacker on opinions of posts that they had not seen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from featurizers.language import language
from models.member import Examples, Member, Trainable
from models.model import Card, Model, hash_ids
from models.panel import Triage
from models.papers.options import NO_OPTIONS, Options
from models.papers.system import System
from models.preset import preset_named
from models.rehearsal import FOLDS, Rehearsal, rehearse
from models.stacker import Stacker
from posts.errors import RumorwatchError
from posts.window import Window

MIN_PER_CLASS = FOLDS
THRESHOLD = 0.5  # the one rule: a post is flagged when it is more likely a rumor than not


def train(
    windows: Sequence[Window],
    labels: Sequence[bool],
    *,
    events: Sequence[str] | None = None,
    preset: str = "default",
    seed: int = 0,
    options: Options = NO_OPTIONS,
) -> Model:
    recipe = preset_named(preset)
    examples = _examples(windows, labels, events)
    if isinstance(recipe, System):
        members, stacker = recipe.fit(examples, seed, options)
        triage, scores = Triage(), {}
    else:
        fit, triage = partial(_fit, recipe.members, seed), recipe.triage
        members = fit(examples)
        rehearsal = rehearse(fit, triage, examples, events, chatter=recipe.chatter, seed=seed)
        stacker = Stacker.fit(*rehearsal)
        scores = _scores(stacker, rehearsal)
    return Model(
        members=members,
        triage=triage,
        stacker=stacker,
        threshold=THRESHOLD,
        languages=_languages(windows),
        card=Card(preset, _describe(examples, events), scores),
        training_ids=np.unique(hash_ids(window.id for window in windows)),
    )


def _examples(
    windows: Sequence[Window], labels: Sequence[bool], events: Sequence[str] | None
) -> Examples:
    rumors = int(sum(labels))
    if min(rumors, len(labels) - rumors) < MIN_PER_CLASS:
        raise RumorwatchError(
            f"Training needs at least {MIN_PER_CLASS} labelled posts of each class, and has "
            f"{rumors:,} rumors and {len(labels) - rumors:,} non-rumors."
        )
    truth = np.array(labels, dtype=bool)
    return Examples(windows, truth, np.ones(len(truth)) if events is None else _even(truth, events))


def _even(labels: np.ndarray, events: Sequence[str]) -> np.ndarray:
    """Weights that make each event half rumors, so that its names and places tell nothing."""
    event = np.unique(events, return_inverse=True)[1]
    # Ten imagined posts of each class keep a small or one-sided event's weights sane.
    share = ((np.bincount(event, labels) + 10) / (np.bincount(event) + 20))[event]
    return 0.5 / np.where(labels, share, 1 - share)


def _fit(recipe: Mapping[str, type[Trainable]], seed: int, examples: Examples) -> dict[str, Member]:
    return {name: member.fit(examples, seed) for name, member in recipe.items()}


def _languages(windows: Sequence[Window]) -> tuple[str, ...]:
    """Those with enough examples to have been learned."""
    counts = Counter(language(window.source) or "en" for window in windows)
    return tuple(sorted(name for name, count in counts.items() if count >= len(windows) / 20))


def _describe(examples: Examples, events: Sequence[str] | None) -> str:
    names = sorted(set(events or ()) - {""})
    shown = f" Events: {', '.join(names[:12])}{', …' * (len(names) > 12)}." if names else ""
    return (
        f"{len(examples.labels):,} conversations, {examples.labels.sum():,} of them rumors.{shown}"
    )


def _scores(stacker: Stacker, rehearsal: Rehearsal) -> dict[str, float]:
    """How well the stacker fits its rehearsal. `evaluate` gives the figures to quote."""
    opinions, labels, weights = rehearsal
    log_odds = np.sum(list(stacker.shares(opinions).values()), axis=0)
    rows = {
        "training_accuracy": (log_odds >= 0) == labels,
        "training_log_loss": np.logaddexp(0, log_odds) - labels * log_odds,
    }
    return {name: round(float(np.average(row, weights=weights)), 4) for name, row in rows.items()}
