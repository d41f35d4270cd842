"""An emotion lexicon: a table of words and their polarities, such as DUTIR's ontology."""

import logging
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from io import BytesIO
from pathlib import Path

from msgspec import Struct

from posts.dumps.files import File, failures_explained, walk
from posts.dumps.rows import SUFFIXES, Row, rows
from posts.dumps.spellings import folded
from posts.errors import RumorwatchError

LONGEST = 8  # characters; longer entries are proverbs, and slow every look-up
_WORD = ("word", "词语")
# DUTIR's codes are 0 for neutral, 1 for positive, 2 for negative and 3 for both.
_POLARITIES = {"0": 0, "1": 1, "2": -1, "3": 0, "-1": -1}
_POLARITIES |= {"neutral": 0, "positive": 1, "negative": -1}
_HEADING = re.compile("polarity|极性".encode(), re.IGNORECASE)

log = logging.getLogger(__name__)


class Lexicon(Struct, frozen=True, eq=False, dict=True):
    polarities: dict[str, int]  # 1, -1, or 0 for a neutral word

    @cached_property
    def count(self) -> Callable[[str], tuple[int, int]]:
        """A text's positive and negative words."""
        return lru_cache(maxsize=100_000)(self._count)

    def lean(self, text: str) -> int:
        positive, negative = self.count(text)
        return positive - negative

    def _count(self, text: str) -> tuple[int, int]:
        # Chinese has no spaces, so the longest entry that begins at each place is the word there.
        found, start = [], 0
        while start < len(text):
            pieces = (text[start : start + size] for size in range(LONGEST, 0, -1))
            word = next(filter(self.polarities.__contains__, pieces), text[start])
            found.append(self.polarities.get(word))
            start += len(word)
        return found.count(1), found.count(-1)


def read_lexicon(path: Path) -> Lexicon:
    with failures_explained(path):
        tables = (file for file in walk(path) if file.named or file.suffix in SUFFIXES)
        table = [row for file in tables for row in _rows(file)]
    polarities: dict[str, int] = {}
    odd = []
    for row in table:
        code = re.sub(r"[.,]0+$", "", folded(row.get("polarity")))
        if row.fault or code not in _POLARITIES or not row.get(*_WORD):
            odd.append(row)
        else:
            polarities.setdefault(row.get(*_WORD), _POLARITIES[code])
    if not table:
        raise RumorwatchError(f"{path} holds no table of words")
    if odd:
        fault = f"{odd[0].origin} needs a word and a polarity: 1 or positive, 2 or negative, or 0"
        if len(odd) > len(table) / 100:  # DUTIR's own file has a few misprints
            raise RumorwatchError(fault)
        log.warning("Passed over %d rows of the lexicon. %s", len(odd), fault)
    return Lexicon(polarities)


def _rows(file: File) -> list[Row]:
    # Only the first: DUTIR has a second such column, for a word's secondary emotion.
    content = _HEADING.sub(b"polarity", file.read(), count=1)
    return rows(file._replace(open=lambda: BytesIO(content)), _WORD, "polarity")
