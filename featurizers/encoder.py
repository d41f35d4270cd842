"""Texts to sentence vectors. Each text is encoded once, and its vector is kept in memory only."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np
from tqdm import tqdm

from featurizers.encoder_files import TOKENIZER, WEIGHTS, encoder_file
from featurizers.memo import Memo
from featurizers.text import normalize

MAX_TOKENS = 96
BATCH_TOKENS = 256  # larger batches take more memory and are no faster
MAX_PADDING = 16  # tokens in a batch. Running one more batch costs about as much
PREFIX = "query: "  # E5 was trained with it, and its authors advise it for classification

_vectors: Memo[str, np.ndarray] = Memo(4_096)


def encode(texts: Sequence[str]) -> np.ndarray:
    """A unit vector for each text, the same alone as in any batch."""
    return np.array(_vectors.get([normalize(text) for text in texts], _encode))


def _encode(texts: list[str]) -> list[np.ndarray]:
    tokenize, bert = _load()
    tokens = [tokenize(PREFIX + text) for text in texts]
    vectors: dict[int, np.ndarray] = {}
    # A worker's batches are too short to deserve a bar.
    hidden = None if len(texts) > 2_000 else True
    with tqdm(total=len(texts), desc="Encoding", unit="post", leave=False, disable=hidden) as bar:
        for batch in _batches([len(ids) for ids in tokens]):
            means = bert([tokens[row] for row in batch])
            vectors |= {r: v / np.linalg.norm(v) for r, v in zip(batch, means, strict=True)}
            bar.update(len(batch))
    return [vectors[row] for row in range(len(texts))]


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Rows of nearly one length."""
    batch: list[int] = []
    for row in sorted(range(len(lengths)), key=lengths.__getitem__):
        padding = sum(lengths[row] - lengths[other] for other in batch)
        if padding > MAX_PADDING or lengths[row] * (len(batch) + 1) > BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(row)
    yield batch


@cache
def _load() -> tuple[Callable[[str], list[int]], Callable[[list[list[int]]], list[np.ndarray]]]:
    from tokenizers import Tokenizer, Truncation

    from featurizers.bert import Bert

    tokenizer = Tokenizer.from_file(str(encoder_file(TOKENIZER))).compile()
    cut = Truncation(max_length=MAX_TOKENS)

    def tokenize(text: str) -> list[int]:
        return tokenizer.encode(text, padding=None, truncation=cut).ids

    return tokenize, Bert(encoder_file(WEIGHTS))


def centred(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Unit vectors around a corpus's mean. E5's own all point in nearly one direction."""
    moved = vectors.astype(float) - centre
    return moved / np.linalg.norm(moved, axis=1, keepdims=True).clip(1e-6)
