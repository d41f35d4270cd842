"""Choosing the labels that show live learning best."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.live import Example, Learner
from models.model import Model
from models.verdict import Verdict
from posts.label import UNDATED, Ruling
from posts.post import Post

_LATEST = 2_000
_CANDIDATES = 40
_VISIBLE = 0.02


def most_telling(
    standing: Sequence[Verdict], truth: Mapping[str, bool], model: Model, count: int
) -> list[Verdict]:
    """Those whose true labels would move other verdicts furthest, each a different set of them."""
    scored = [it for it in standing if it.probability is not None and it.conversation_id in truth][
        -_LATEST:
    ]
    texts = [it.text for it in scored]
    before = np.array([it.probability for it in scored], dtype=float)
    rumor = np.array([truth[it.conversation_id] for it in scored], dtype=float)
    errors = np.abs(rumor - before)

    gains: dict[int, np.ndarray] = {}
    for n in np.argsort(-errors)[:_CANDIDATES].tolist():
        id_, learner = scored[n].conversation_id, Learner(model)
        ruling = Ruling("rumor" if rumor[n] else "non-rumor", UNDATED)
        learner.update({id_: Example(Post(id_, texts[n]), ruling)})
        gains[n] = errors - np.abs(rumor - learner.adjust(texts, before))
        gains[n][n] = 0

    chosen = []
    for _ in range(count):
        if gains:
            best = max(gains, key=lambda n: gains[n].sum())
            chosen.append(scored[best])
            moved = np.abs(gains.pop(best)) >= _VISIBLE
            gains = {n: gain for n, gain in gains.items() if not moved[n]}
    return chosen
