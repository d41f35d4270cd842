"""Terms to numbers. A model keeps its weights by hash, so it holds no vocabulary."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np

BUCKETS = 1 << 18
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def hashes(terms: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(crc32, map(str.encode, terms)), np.uint32)


def buckets(terms: Iterable[str]) -> np.ndarray:
    """Distinct, and in order."""
    return distinct(hashes(terms) % BUCKETS).astype(np.int32)


def distinct(values: np.ndarray) -> np.ndarray:
    """What `np.unique` gives, without its overhead, which counts for one text's terms."""
    values = np.sort(values)
    return np.concatenate([values[:1], values[1:][values[1:] != values[:-1]]])


def with_neighbours(words: Sequence[str]) -> list[str]:
    """The words, then each with the next. The start and the end count as neighbours."""
    return [*words, *map(" ".join, pairwise(["", *words, ""]))]


def pair_hashes(terms: Iterable[str]) -> np.ndarray:
    """One hash for every two distinct terms, in whatever order they come."""
    each = distinct(hashes(terms)).astype(np.uint64)
    mixed = (each[:, None] * _MIXER + each) * _MIXER
    return (mixed[each[:, None] < each] >> np.uint64(32)).astype(np.uint32)
