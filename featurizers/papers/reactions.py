"""The feature-ensemble paper's seven features of the replies."""

from functools import lru_cache
from statistics import fmean

from featurizers.papers.cleaning import cleaned
from featurizers.papers.counts import Features, entities
from featurizers.papers.extra import require
from featurizers.polarity import polarity
from featurizers.text import MAX_CHARACTERS
from posts.window import Window

NAMES = (
    "reposts",
    "likes",
    "polarity",
    "hashtags",
    "polarity by likes",
    "polarity by reposts",
    "polarity by likes and reposts",
)


def reactions(window: Window) -> Features:
    """Each is the mean over the replies. A reply with no counts has had no reaction yet."""
    rows = []
    for reply in window.replies:
        reposts, likes = reply.reposts or 0, reply.likes or 0
        tone, hashtags = _read(reply.text[:MAX_CHARACTERS])
        weighted = tone * likes, tone * reposts, tone * (likes + reposts)
        rows.append((reposts, likes, tone, hashtags, *weighted))
    if not rows:
        return dict.fromkeys(NAMES)
    return dict(zip(NAMES, map(fmean, zip(*rows, strict=True)), strict=True))


@lru_cache(maxsize=100_000)
def _read(text: str) -> tuple[float, int]:
    lemmas = [_lemma(word) for word in cleaned(text)]
    return polarity(lemmas), entities(text).hashtags


@lru_cache(maxsize=100_000)
def _lemma(word: str) -> str:
    return require("simplemma").lemmatize(word, lang="en").lower()
