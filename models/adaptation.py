"""Adapts a model to a user's labels, with no need of the posts that it was trained on."""

from collections.abc import Iterator, Sequence

import numpy as np
from msgspec.structs import replace
from sklearn.model_selection import KFold
from tqdm import tqdm

from models.evaluation.predictions import as_source, without_authors
from models.member import Examples, Member, Trainable
from models.members.author import Author
from models.members.replies import Replies
from models.members.text import Text
from models.model import Card, Model, hash_ids
from models.panel import consult
from models.stacker import Opinions, Stacker
from posts.window import Window

LOCAL: dict[str, type[Trainable]] = {
    "local text": Text,
    "local author": Author,
    "local replies": Replies,
}
PERIODS = 5
SHRINKAGE = 30.0
_ADAPTED = " Adapted to "


def adapt(model: Model, windows: Sequence[Window], rumor: np.ndarray, seed: int = 0) -> Model:
    """Local members join the frozen ones, in place of any earlier local ones. Oldest label first.

    The stacker meets each period's posts through members fitted on the other periods. Random
    folds would show it claims that the members had seen, and it would trust them too far.
    """

    def members(examples: Examples) -> dict[str, Member]:
        return model.members | {name: kind.fit(examples, seed) for name, kind in LOCAL.items()}

    # The share of rumors tells what reviewers chose to look at, and it changes by the hour.
    share = (rumor.sum() + 10) / (len(rumor) + 20)
    examples = Examples(windows, rumor, 0.5 / np.where(rumor, share, 1 - share))
    opinions, cases = [], []
    periods = KFold(PERIODS).split(rumor)
    for others, period in tqdm(periods, "Adapting", PERIODS, leave=False, disable=None):
        if (seen := examples.take(others)).has_both_classes:
            views, *known = zip(*_cases(examples.take(period)), strict=True)
            opinions.append(consult(members(seen), model.triage, views))
            cases.append(known)
    labels, weights = np.hstack(cases)
    stacker = Stacker.fit(
        Opinions.joined(opinions), labels, weights, prior=model.stacker, shrinkage=SHRINKAGE
    )
    origin = model.card.data.partition(_ADAPTED)[0]
    data = f"{origin}{_ADAPTED}{len(rumor):,} labels, {rumor.sum():,} of them rumors."
    return replace(
        model,
        members=members(examples),
        stacker=stacker,
        card=Card(model.card.preset, data),
        training_ids=np.union1d(model.training_ids, hash_ids(window.id for window in windows)),
    )


def _cases(examples: Examples) -> Iterator[tuple[Window, bool, float]]:
    """Each conversation as the stream may present it, and a reply that stands in for chatter."""
    for window, rumor, weight in zip(
        examples.windows, examples.labels, examples.weights, strict=True
    ):
        for view in (window, window.cut(0), without_authors(window)):
            yield view, rumor, weight / 3
        if window.replies:
            yield as_source(window.replies[0]), False, 1 / 4
