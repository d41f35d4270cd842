"""What the stacker learns from: members' opinions of posts that they were not fitted on.

Each post is rehearsed as the stream may present it: as part of a known story or of a new event,
with any number of replies, and with or without its author.
"""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec.structs import replace
from sklearn.model_selection import GroupKFold, StratifiedKFold
from tqdm import tqdm

from featurizers.text import without_addressees
from models.member import Examples, Member
from models.panel import Triage, consult
from models.stacker import Opinions
from posts.window import Window

FOLDS = 5
NEW_EVENT = 0.5  # the weight of a post's rehearsal as a new event, beside 1 as a known one
# The weight of a reply that stands in for chatter. More flags less chatter, and misses more of
# the rumors that are told in a personal voice.
CHATTER = 0.1


class Rehearsal(NamedTuple):
    opinions: Opinions
    labels: np.ndarray
    weights: np.ndarray


def rehearse(
    fit: Callable[[Examples], dict[str, Member]],
    triage: Triage,
    examples: Examples,
    events: Sequence[str] | None,
    *,
    chatter: bool,
    seed: int,
) -> Rehearsal:
    opinions, labels, weights, random = [], [], [], Random(seed)
    splits = list(_splits(examples, events, seed))
    for seen, unseen, importance in tqdm(
        splits, "Training", unit="fold", leave=False, disable=None
    ):
        windows = []
        for row in unseen:
            window, rumor = examples.windows[row], examples.labels[row]
            views = _views(window, random)
            cases = [(view, rumor, importance[row] / len(views)) for view in views]
            if chatter:
                cases += [(v, False, importance[row] * CHATTER / 2) for v in _as_chatter(window)]
            for view, label, weight in cases:
                windows.append(view)
                labels.append(label)
                weights.append(weight)
        opinions.append(consult(fit(examples.take(seen)), triage, windows))
    return Rehearsal(Opinions.joined(opinions), np.array(labels), np.array(weights))


def _splits(
    examples: Examples, events: Sequence[str] | None, seed: int
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The rows to fit on, the rows to rehearse, and a weight for every row."""
    labels = examples.labels
    for seen, unseen in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(
        labels, labels
    ):
        yield seen, unseen, np.ones(len(labels))
    if events is not None and len(set(events)) > 1:
        for seen, unseen in GroupKFold(min(FOLDS, len(set(events)))).split(labels, groups=events):
            if len(seen) >= 2 * FOLDS and examples.take(seen).has_both_classes:
                yield seen, unseen, NEW_EVENT * examples.weights


def _views(window: Window, random: Random) -> list[Window]:
    count = len(window.replies)
    early, nameless = (window.cut(random.randint(0, count)) for _ in range(2))
    return list(dict.fromkeys([window, window.cut(0), early, _without_author(nameless)]))


def _as_chatter(window: Window) -> list[Window]:
    """One reply as a source. Chosen by id, so that it is encoded once for all splits."""
    if not window.replies:
        return []
    reply = window.replies[crc32(window.id.encode(errors="replace")) % len(window.replies)]
    alone = Window(replace(reply, text=without_addressees(reply.text)))
    return [alone, _without_author(alone)]


def _without_author(window: Window) -> Window:
    return Window(replace(window.source, author=None), window.replies)
