"""What a reply says, and in what tone, as a bag of hashes."""

from collections.abc import Sequence

import numpy as np

from featurizers.hashing import hashes, with_neighbours
from featurizers.memo import Memo
from featurizers.polarity import polarity
from featurizers.text import MAX_CHARACTERS, tokens, without_addressees

_known: Memo[str, np.ndarray] = Memo(8_192)


def reply_bags(texts: Sequence[str]) -> list[np.ndarray]:
    keys = [text[:MAX_CHARACTERS] for text in texts]
    return _known.get(keys, lambda new: [hashes(reply_terms(text)) for text in new])


def reply_terms(text: str) -> list[str]:
    words = tokens(without_addressees(text))
    return [*dict.fromkeys(with_neighbours(words)), f"polarity: {round(2 * polarity(words))}"]
