"""A paper's system as a preset: one member that decides alone, or several under an ensemble."""

from collections.abc import Callable, Sequence
from operator import attrgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from sklearn.model_selection import StratifiedKFold
from tqdm import tqdm

from models.member import Examples, Member
from models.papers.ensemble import Ensemble
from models.papers.head import Head
from models.papers.options import Options
from models.stacker import ALWAYS, PRIOR, Stacker, sigmoid
from posts.errors import RumorwatchError
from posts.window import Window

FOLDS = 3  # each trains every network again
ENSEMBLE = "ensemble"
MIN_POSTS = 5  # of each class, with each field that the system needs

Recipe = Callable[[Examples, int, Options], Member]


class System(Struct, frozen=True):
    members: dict[str, Recipe]
    ensemble: str | None = None  # the learner over the members' probabilities
    takes: tuple[str, ...] = ()  # of the options
    needs: tuple[str, ...] = ()  # "replies", or fields such as "author_followers"

    def fit(
        self, examples: Examples, seed: int, options: Options
    ) -> tuple[dict[str, Member], Stacker]:
        """The stacker passes on the last member's word, so the verdict is the paper's own."""
        self._check(examples)
        if "classifier" not in self.takes:  # it was meant for the preset that this is compared with
            options = replace(options, classifier=None)
        members = {name: fit(examples, seed, options) for name, fit in self.members.items()}
        if self.ensemble:
            chances = sigmoid(self._out_of_fold(examples, seed, options))
            head = Head.fit(self.ensemble, chances, examples.labels, seed)
            members[ENSEMBLE] = Ensemble(tuple(self.members), head)
        *_, last = members
        weights = {name: float(name == last) for name in members}
        terms = {name: {ALWAYS: weights.get(name, 0.0)} for name in (*members, PRIOR)}
        return members, Stacker(terms, weights)

    def _out_of_fold(self, examples: Examples, seed: int, options: Options) -> np.ndarray:
        said = np.zeros((len(examples.labels), len(self.members)))
        folds = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(said, examples.labels)
        for seen, unseen in tqdm(list(folds), "Training", unit="fold", leave=False, disable=None):
            for column, fit in enumerate(self.members.values()):
                member = fit(examples.take(seen), seed, options)
                said[unseen, column] = member.log_odds(examples.take(unseen).windows)
        return said

    def _check(self, examples: Examples) -> None:
        for field in self.needs:
            labels = examples.labels[_have(field, examples.windows)]
            if min(rumors := labels.sum(), len(labels) - rumors) < MIN_POSTS:
                raise RumorwatchError(
                    f"This preset needs `{field}` for at least {MIN_POSTS} posts of each class, "
                    f"and finds that for {rumors} rumors and {len(labels) - rumors} non-rumors."
                )


def _have(field: str, windows: Sequence[Window]) -> list[bool]:
    if field == "replies":
        return [bool(window.replies) for window in windows]
    value = attrgetter(field.removeprefix("author_"))
    return [bool(w.source.author) and value(w.source.author) is not None for w in windows]
