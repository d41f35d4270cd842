"""The parts of a window as bags of characters, for languages that are written without spaces.

Nothing here tells when a post was made: in the Weibo corpus, the date alone gives away the label.
So digits and links are blanked, and an account's age and a post's likes are not used.
"""

import re
from functools import lru_cache
from itertools import combinations

import numpy as np
from msgspec.structs import replace

from featurizers.author import author_facts
from featurizers.hashing import hashes
from featurizers.text import MAX_CHARACTERS, normalize
from posts.post import Post
from posts.window import Window

_LINK = re.compile(r"https?://[!-~]*")  # the text may go on after it with no space
_DIGIT = re.compile(r"\d")


def source_bag(window: Window) -> np.ndarray:
    return _runs(window.source.text[:MAX_CHARACTERS], 3)


def replies_bag(window: Window) -> np.ndarray:
    bags = [_runs(reply.text[:MAX_CHARACTERS], 2) for reply in window.replies]
    return np.unique(np.concatenate([hashes(()), *bags]))


def description_bag(window: Window) -> np.ndarray:
    author = window.source.author
    if author is None or author.description is None:
        return hashes(())
    return _runs(author.description[:MAX_CHARACTERS], 2)


def author_bag(window: Window) -> np.ndarray:
    return _author_bag(window.source)


@lru_cache(maxsize=8_192)
def _author_bag(post: Post) -> np.ndarray:
    """Its facts, alone and in pairs: many followers mean more in an account that is verified."""
    if post.author is None:
        return hashes(())
    facts = author_facts(replace(post.author, description=None), posted_at=None)
    if (mutual := post.author.mutual_followers) is not None:
        facts.append(f"mutual followers: {mutual.bit_length()}")
    if post.has_media is not None:
        facts.append(f"picture: {post.has_media}")
    return np.unique(hashes([*facts, *map(" & ".join, combinations(facts, 2))]))


@lru_cache(maxsize=100_000)
def _runs(text: str, longest: int) -> np.ndarray:
    plain = f"^{_DIGIT.sub('0', normalize(_LINK.sub(' URL ', text)))}$"
    sizes = range(1, longest + 1)
    return np.unique(hashes(plain[i : i + n] for n in sizes for i in range(len(plain) - n + 1)))
