"""Terms to bucket numbers. A model keeps a weight for each bucket, so it holds no vocabulary."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from zlib import crc32

import numpy as np

BITS = 18
BUCKETS = 1 << BITS
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def buckets(terms: Iterable[str]) -> np.ndarray:
    return np.array([crc32(term.encode()) % BUCKETS for term in terms], dtype=np.int32)


def with_pairs(words: Sequence[str]) -> list[str]:
    """The words, then each pair of neighbours."""
    return [*words, *map(" ".join, pairwise(words))]


def character_buckets(text: str, longest: int = 5) -> np.ndarray:
    """Every run of 2 to `longest` characters, by a rolling hash."""
    points = np.frombuffer(f" {text} ".encode("utf-32-le"), np.uint32).astype(np.uint64)
    runs = [points * _MIXER]
    for length in range(1, longest):
        runs.append((runs[-1][:-1] + points[length:]) * _MIXER)
    return (np.concatenate(runs[1:]) >> np.uint64(64 - BITS)).astype(np.int32)
