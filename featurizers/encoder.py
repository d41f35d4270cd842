"""Texts to sentence vectors. Each text is encoded once, and its vector is kept in memory only."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from tqdm import tqdm

from featurizers.encoder_files import TOKENIZER, WEIGHTS, encoder_file
from featurizers.memo import Memo
from featurizers.text import normalize

MAX_TOKENS = 96
BATCH_TOKENS = 384  # larger batches take more memory and are no faster
PREFIX = "query: "  # E5 was trained with it, and its authors advise it for classification

_vectors: Memo[str, np.ndarray] = Memo(4_096)


def encode(texts: Sequence[str]) -> np.ndarray:
    """A unit vector for each text, the same alone as in any batch."""
    return np.array(_vectors.get([normalize(text) for text in texts], _encode))


def _encode(texts: list[str]) -> list[np.ndarray]:
    tokenize, bert = _load()
    tokens = [tokenize(PREFIX + text) for text in texts]
    by_length = defaultdict(list)
    for row, ids in enumerate(tokens):
        by_length[len(ids)].append(row)
    vectors: dict[int, np.ndarray] = {}
    # A worker's batches are too short to deserve a bar.
    hidden = None if len(texts) > 2_000 else True
    with tqdm(total=len(texts), desc="Encoding", unit="post", leave=False, disable=hidden) as bar:
        for length, rows in by_length.items():
            step = BATCH_TOKENS // length
            for batch in (rows[start : start + step] for start in range(0, len(rows), step)):
                means = bert(np.array([tokens[row] for row in batch]))
                vectors |= {r: v / np.linalg.norm(v) for r, v in zip(batch, means, strict=True)}
                bar.update(len(batch))
    return [vectors[row] for row in range(len(texts))]


@cache
def _load() -> tuple[Callable[[str], list[int]], Callable[[np.ndarray], np.ndarray]]:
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
