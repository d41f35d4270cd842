"""The wording of a source post, as a bag of hashes."""

import re
from collections.abc import Sequence

import numpy as np

from featurizers.hashing import distinct, hashes, pair_hashes, with_neighbours
from featurizers.memo import Memo
from featurizers.text import MAX_CHARACTERS, tokens

MAX_STEMS = 32  # their pairs grow with the square
_DIGITS = re.compile(r"\d+")

_known: Memo[str, np.ndarray] = Memo(8_192)


def wording_bags(texts: Sequence[str]) -> list[np.ndarray]:
    return _known.get([text[:MAX_CHARACTERS] for text in texts], lambda new: map(_bag, new))


def _bag(text: str) -> np.ndarray:
    words = tokens(text)
    prefixes = [f"{word[:4]}~" for word in words if len(word) > 3]
    numbers = [_DIGITS.sub("0", word) for word in words if word[0].isdigit()]
    # A claim survives rewording as words that occur together, at any distance.
    stems = [word[:5] for word in words if word.isdigit() or (len(word) > 3 and word.isalnum())]
    terms = hashes([*with_neighbours(words), *prefixes, *numbers])
    return distinct(np.concatenate([terms, pair_hashes(stems[:MAX_STEMS])]))
