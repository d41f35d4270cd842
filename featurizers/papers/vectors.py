"""Word vectors in the text format of fastText and GloVe: a word and its numbers on each line."""

from codecs import BOM_UTF8
from collections.abc import Container
from pathlib import Path

import numpy as np

from posts.dumps.files import File, failures_explained, walk
from posts.errors import RumorwatchError

COMMON = 30_000  # both list the commonest words first
_FASTTEXT_BINARY = (793_712_314).to_bytes(4, "little")


def read_vectors(path: Path, wanted: Container[str] = ()) -> dict[str, np.ndarray]:
    """The commonest words and the wanted ones, in lower case. A word's first spelling wins."""
    vectors: dict[str, np.ndarray] = {}
    with failures_explained(path):
        for count, file in enumerate(walk(path)):
            if count:
                raise RumorwatchError(f"{path} holds several files: name one file of vectors")
            vectors = _read(file, wanted)
    if not vectors:
        raise RumorwatchError(f"{path} holds no word vectors")
    return vectors


def _read(file: File, wanted: Container[str]) -> dict[str, np.ndarray]:
    if file.head.startswith(_FASTTEXT_BINARY):
        raise RumorwatchError(f"{file.origin} is a binary fastText model: use its .vec file")
    vectors: dict[str, np.ndarray] = {}
    width = 0
    with file.open() as stream:
        for number, line in enumerate(stream, 1):
            first, *rest = line.removeprefix(BOM_UTF8).split(maxsplit=1) or [b""]
            word = first.decode(errors="replace").lower()
            if not first or word in vectors or (len(vectors) >= COMMON and word not in wanted):
                continue
            fields = b"".join(rest).split()
            if not width and len(fields) == 1 and first.isdigit() and fields[0].isdigit():
                width = int(fields[0])  # fastText's header: the count of words, and their width
                continue
            width = width or len(fields)
            if len(fields) > width and _numbers(fields[:1]) is None:
                continue  # a few of GloVe's words have spaces in them, and no token of ours does
            vector = _numbers(fields)
            if vector is None or len(vector) != width or width < 2:
                expected = width if vectors else "its"
                raise RumorwatchError(
                    f"{file.origin}, line {number}: expected a word and {expected} numbers, "
                    "separated by spaces, in UTF-8"
                )
            vectors[word] = vector
    return vectors


def _numbers(fields: list[bytes]) -> np.ndarray | None:
    try:
        numbers = np.array([float(field) for field in fields])
    except ValueError:
        return None
    return numbers.astype(np.float16) if (abs(numbers) < np.finfo(np.float16).max).all() else None
