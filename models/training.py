"""Fits a preset's members, then their stacker on opinions of posts that they had not seen."""

from collections import Counter
from collections.abc import Mapping, Sequence
from importlib import import_module
from pkgutil import iter_modules

import numpy as np
from msgspec.structs import replace
from sklearn.model_selection import StratifiedKFold
from tqdm import tqdm

import models.presets
from featurizers.language import language
from models.member import Examples, Member
from models.model import Card, Model, hash_ids
from models.panel import consult
from models.stacker import Opinions, Stacker
from posts.errors import RumorwatchError
from posts.window import Window

MIN_PER_CLASS = 5
LOCAL = "local "


def preset_names() -> list[str]:
    return sorted(module.name for module in iter_modules(models.presets.__path__))


def preset_members(preset: str) -> dict[str, type[Member]]:
    if preset not in preset_names():
        raise RumorwatchError(f"No preset is named {preset!r}. Try: {', '.join(preset_names())}.")
    return import_module(f"models.presets.{preset}").MEMBERS


def train(
    windows: Sequence[Window],
    labels: Sequence[bool],
    *,
    events: Sequence[str] | None = None,
    preset: str = "default",
    seed: int = 0,
) -> Model:
    recipe = preset_members(preset)
    examples = _examples(windows, labels)
    return Model(
        members=_fit(recipe, examples, seed),
        stacker=Stacker.fit(*_out_of_fold({}, recipe, examples, seed)),
        threshold=0.5,
        languages=_languages(windows),
        card=Card(preset, _describe(examples)),
        training_ids=np.unique(hash_ids(window.id for window in windows)),
    )


def extend(
    model: Model, windows: Sequence[Window], labels: Sequence[bool], *, seed: int = 0
) -> Model:
    """Adapts a model to a user's labels, with no need of the posts that it was trained on.

    Its members are frozen, local ones are fitted beside them in place of any earlier local ones,
    and the stacker is refitted, shrunk toward the old weights.
    """
    frozen = {name: m for name, m in model.members.items() if not name.startswith(LOCAL)}
    recipe = {LOCAL + name: member for name, member in preset_members("light").items()}
    examples = _examples(windows, labels)
    opinions = _out_of_fold(frozen, recipe, examples, seed)
    base = model.card.data.partition(" Adapted to ")[0]
    return replace(
        model,
        members=frozen | _fit(recipe, examples, seed),
        stacker=Stacker.fit(*opinions, prior=model.stacker, shrinkage=5.0),
        card=Card(model.card.preset, f"{base} Adapted to {_describe(examples)}"),
        training_ids=np.union1d(model.training_ids, hash_ids(window.id for window in windows)),
    )


def _examples(windows: Sequence[Window], labels: Sequence[bool]) -> Examples:
    rumors = int(sum(labels))
    if min(rumors, len(labels) - rumors) < MIN_PER_CLASS:
        raise RumorwatchError(
            f"Training needs at least {MIN_PER_CLASS} labelled posts of each class, and has "
            f"{rumors} rumors and {len(labels) - rumors} non-rumors."
        )
    return Examples(windows, np.array(labels, dtype=bool), np.ones(len(labels)))


def _fit(recipe: Mapping[str, type[Member]], examples: Examples, seed: int) -> dict[str, Member]:
    return {name: member.fit(examples, seed) for name, member in recipe.items()}


def _out_of_fold(
    frozen: dict[str, Member], recipe: Mapping[str, type[Member]], examples: Examples, seed: int
) -> tuple[Opinions, np.ndarray, np.ndarray]:
    parts, labels = [], []
    folds = StratifiedKFold(5, shuffle=True, random_state=seed)
    splits = list(folds.split(examples.labels, examples.labels))
    for seen, unseen in tqdm(splits, "Training", unit="fold", leave=False, disable=None):
        members = frozen | _fit(recipe, examples.take(seen), seed)
        held = examples.take(unseen)
        bare = [Window(replace(w.source, author=None)) for w in held.windows]
        for windows in (held.windows, [w.cut(0) for w in held.windows], bare):
            parts.append(consult(members, windows))
            labels.append(held.labels)
    joined = np.concatenate(labels)
    return Opinions.joined(parts), joined, np.full(len(joined), 1 / 3)


def _languages(windows: Sequence[Window]) -> tuple[str, ...]:
    """Those with enough examples to have been learned."""
    counts = Counter(language(window.source) or "en" for window in windows)
    return tuple(sorted(name for name, count in counts.items() if count >= len(windows) / 20))


def _describe(examples: Examples) -> str:
    return f"{len(examples.labels):,} conversations, of which {examples.labels.sum():,} are rumors."
