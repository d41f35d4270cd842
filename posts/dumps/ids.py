"""Ids in tables, where spreadsheets and pandas take them for numbers and round them."""

import math
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from posts.errors import RumorwatchError

_FLOAT = re.compile(r"\d+([.,]\d+)?[eE]\+\d+|\d{16,}\.0")
_SMALL_FLOAT = re.compile(r"(\d{1,15})\.0")
_SPREADSHEET_DIGITS = 15
_FIX = "export it again from its source, with the id columns as text"


def exact_id(cell: str) -> str:
    if _FLOAT.fullmatch(cell):
        raise RumorwatchError(
            f"the id {cell} lost digits when a spreadsheet or pandas took it for a number: {_FIX}"
        )
    return match[1] if (match := _SMALL_FLOAT.fullmatch(cell)) else cell


def refuse_rounded(ids: Iterable[str], origin: str) -> None:
    """A spreadsheet keeps 15 digits and writes zeros for the rest. One such id may be chance."""
    long = {id_ for id_ in ids if len(id_) >= _SPREADSHEET_DIGITS + 3 and id_.isdecimal()}
    if len(long) > 1 and not any(id_[_SPREADSHEET_DIGITS:].strip("0") for id_ in long):
        raise RumorwatchError(
            f"{origin}: a spreadsheet rounded ids such as {min(long)} to 15 digits: {_FIX}"
        )


class KnownIds:
    """A table's own ids, which can restore the references to them.

    pandas holds a column with gaps as floats, so `parent_id` is rounded though `id` is not.
    """

    def __init__(self, ids: Iterable[str]) -> None:
        self._numbers = sorted({int(id_) for id_ in ids if id_.isdecimal() and len(id_) < 40})

    def restore(self, cell: str) -> str:
        if _FLOAT.fullmatch(cell):
            number = float(cell.replace(",", "."))
            slack = 4 * math.ulp(number)  # the CSV parser of pandas does not round exactly
            first = bisect_left(self._numbers, number - slack)
            if bisect_right(self._numbers, number + slack) == first + 1:
                return str(self._numbers[first])
        return exact_id(cell)
