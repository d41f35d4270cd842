"""What one reply says, and in what tone."""

from featurizers.hashing import with_pairs
from featurizers.polarity import polarity
from featurizers.text import normalize, without_addressees, words


def reply_terms(text: str) -> list[str]:
    tokens = words(normalize(without_addressees(text)))
    return [*with_pairs(tokens), f"polarity: {round(2 * polarity(tokens))}"]
