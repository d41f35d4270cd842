"""Choosing the labels that show live learning best."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.live import Example, Learner
from models.model import Model
from models.verdict import Verdict
from posts.label import UNDATED, Ruling
from posts.post import Post

_LATEST = 2_000
_CANDIDATES = 20


def most_telling(
    standing: Sequence[Verdict], truth: Mapping[str, bool], model: Model
) -> list[Verdict]:
    """The rumor, and the non-rumor, whose label would bring other verdicts nearest to the truth."""
    known = [it for it in standing if it.probability is not None and it.conversation_id in truth]
    known = known[-_LATEST:]
    texts = [it.text for it in known]
    before = np.array([it.probability for it in known], dtype=float)
    rumor = np.array([truth[it.conversation_id] for it in known], dtype=float)
    errors = np.abs(rumor - before)

    def gain(n: int) -> float:
        id_, learner = known[n].conversation_id, Learner(model)
        ruling = Ruling("rumor" if rumor[n] else "non-rumor", UNDATED)
        learner.update({id_: Example(Post(id_, texts[n]), ruling)})
        gains = errors - np.abs(rumor - learner.adjust(texts, before))
        return float(gains.sum() - gains[n])

    worst_first = np.argsort(-errors).tolist()
    classes = ([n for n in worst_first if rumor[n] == side][:_CANDIDATES] for side in (1, 0))
    return [known[max(candidates, key=gain)] for candidates in classes if candidates]
