"""What a training set must not share with its test set: ids, wording and events."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.feature_extraction.text import HashingVectorizer

from featurizers.terms import terms
from posts.dumps import Corpus
from posts.dumps.spellings import folded
from posts.window import Window

NEAR_DUPLICATE = 0.75  # cosine of two sets of terms
PAIRS_AT_ONCE = 5_000_000
KEYWORD_SHARE = 0.02  # a keyword is in this share of an event's posts,
KEYWORD_LIFT = 10  # and is this many times rarer in the other events


def duplicate_groups(texts: Sequence[str]) -> np.ndarray:
    """A group number for each text. Near-duplicates, and chains of them, share one."""
    count = len(texts)
    groups = np.arange(count)
    if not count:
        return groups
    vectors = HashingVectorizer(analyzer=terms, binary=True).transform(texts)
    transposed = vectors.T.tocsr()
    step = max(1, PAIRS_AT_ONCE // count)
    for start in range(0, count, step):
        cosine = (vectors[start : start + step] @ transposed).tocoo()
        near = cosine.data >= NEAR_DUPLICATE - 1e-9
        # Merging after each block keeps memory flat, even when every text is the same.
        links = groups[cosine.row[near] + start], groups[cosine.col[near]]
        graph = coo_array((np.ones(near.sum()), links), shape=(count, count))
        groups = connected_components(graph, directed=False)[1][groups]
    return np.unique(groups, return_inverse=True)[1]


def duplicating(texts: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Which of `texts` are in a near-duplicate group with one of `others`."""
    groups = duplicate_groups([*texts, *others])
    return np.isin(groups[: len(texts)], groups[len(texts) :])


def keywords(event: Sequence[str], other_events: Sequence[str]) -> set[str]:
    """The terms that set one event's texts apart: its hashtags, places and people."""
    inside, outside = (
        Counter(term for text in texts for term in set(terms(text)))
        for texts in (event, other_events)
    )
    return {
        term
        for term, count in inside.items()
        if count >= max(2, KEYWORD_SHARE * len(event))
        and count * len(other_events) >= KEYWORD_LIFT * outside[term] * len(event)
    }


def concerning(
    texts: Sequence[str], event: Sequence[str], other_events: Sequence[str]
) -> np.ndarray:
    """Which of `texts` may be about the event. One keyword is enough: a leak costs more."""
    telling = keywords(event, other_events)
    named = np.array([not telling.isdisjoint(terms(text)) for text in texts], dtype=bool)
    return named | duplicating(texts, event)


def merge(corpora: Iterable[Corpus]) -> Corpus:
    """One corpus with each id once. The first to hold a window, a label or an event gives it."""
    windows: dict[str, Window] = {}
    labels: dict[str, bool] = {}
    events: dict[str, str] = {}
    spellings: dict[str, str] = {}  # "Flood" in one dump is "flood" in the next
    for corpus in corpora:
        for window in corpus.windows:
            windows.setdefault(window.id, window)
        labels = corpus.labels | labels
        for id_, event in corpus.events.items():
            events.setdefault(id_, spellings.setdefault(folded(event), event))
    return Corpus(windows=list(windows.values()), labels=labels, events=events)
