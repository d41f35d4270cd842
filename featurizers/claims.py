"""What a post claims, as two cheap sets of hashed features that every source has."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from featurizers.hashing import BUCKETS, buckets
from featurizers.terms import terms
from featurizers.text import MAX_CHARACTERS

STEM = 5  # letters, so that "evacuated" meets "evacuation" in any language
RUN = 4

# Sharing these says nothing of sharing a claim.
_FUNCTION_WORDS = """
    a about after again all also am an and any are as at be because been before being but by can
    could d did do does for from get got had has have he her here him his how i if in into is it
    its just ll m may me more my now of off on one only or our out over re s she should so some t
    than that the their them then there these they this those to too up us ve very via was we were
    what when where which while who why will with would you your
"""
_IGNORED = frozenset(_FUNCTION_WORDS.split())


class Claim(NamedTuple):
    stems: np.ndarray  # tell whether two posts say the same thing
    runs: np.ndarray  # of characters, which also match a word inside a hashtag


def claim(text: str) -> Claim:
    return _claim(text[:MAX_CHARACTERS])


@lru_cache(maxsize=16_384)
def _claim(text: str) -> Claim:
    words = [word for word in terms(text) if word not in _IGNORED]
    padded = [f" {word} " for word in words]
    runs = {word[start : start + RUN] for word in padded for start in range(len(word) - RUN + 1)}
    return Claim(buckets([word[:STEM] for word in words]), buckets(runs))


def incidence(bags: Sequence[np.ndarray], *, unit: bool = False) -> csr_array:
    """A row for each bag, with a one in each of its buckets, or scaled to unit length."""
    sizes = np.fromiter(map(len, bags), np.int32, len(bags))
    starts = np.append(np.int32(0), sizes.cumsum(dtype=np.int32))
    values = np.repeat(sizes.clip(1) ** (-0.5 if unit else 0.0), sizes)
    return csr_array((values, np.concatenate(bags), starts), (len(bags), BUCKETS))
