"""Which posts make the same claim. Likeness is the cosine of two posts' sets of word stems."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array
from sqlalchemy import Connection

from featurizers.claims import claim, incidence
from store import labels, reviews
from store.reviews import Precedent

SAME_CLAIM = 0.55
SIMILAR = 0.4
PRECEDENTS = 2_000

_DENIAL = re.compile(r"\b(?:no|not|never|false|fake|hoax|untrue|den(?:y|ie[sd]))\b|n['’]t\b", re.I)


def groups(texts: Sequence[str]) -> list[list[int]]:
    """Positions in `texts`, in order. Each is compared with its group's first, so none drifts.

    A denial shares most of its words with the claim, and must not get the claim's label.
    """
    stems = _stems(texts)
    denies = np.array([bool(_DENIAL.search(text)) for text in texts])
    alike = (stems @ stems.T).toarray() * (denies[:, None] == denies)
    found: dict[int, list[int]] = {}
    for position in range(len(texts)):
        firsts = list(found)
        if firsts and (likeness := alike[position, firsts]).max() >= SAME_CLAIM:
            found[firsts[likeness.argmax()]].append(position)
        else:
            found[position] = [position]
    return list(found.values())


class Precedents:
    """The latest labelled posts. They are read again when a label or its post changes."""

    def __init__(self) -> None:
        self._known: tuple[int, list[Precedent], csr_array] = 0, [], _stems([])

    def like(self, connection: Connection, id_: str, text: str, count: int = 5) -> list[Precedent]:
        known_version, labelled, stems = self._known
        if (version := labels.version(connection)) != known_version:
            labelled = reviews.precedents(connection, PRECEDENTS)
            stems = _stems([it.text for it in labelled])
            self._known = version, labelled, stems
        likeness = stems @ _stems([text]).toarray()[0]
        nearest = [labelled[n] for n in np.argsort(-likeness) if likeness[n] >= SIMILAR]
        return [it for it in nearest if it.conversation_id != id_][:count]


def _stems(texts: Sequence[str]) -> csr_array:
    # The spare row is there because no array can be made from no bags.
    return incidence([claim(text).stems for text in (*texts, "")], unit=True)[:-1]
