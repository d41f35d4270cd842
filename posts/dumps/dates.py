"""Times in tables. A column is read as a whole, for one cell cannot say if 03/04 is in March."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from posts.dumps.spellings import shown
from posts.errors import RumorwatchError, Unreadable
from posts.fields import optional_time

_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)\b")
_NUMBER = re.compile(r"\d+([.,]\d+)?(e\+\d\d)?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)
_UNLIKE_DEFAULTS = (datetime(2000, 1, 1), datetime(2004, 3, 3))  # noqa: DTZ001


class Dates:
    def __init__(self, column: Iterable[str]) -> None:
        self._day_first: set[bool] = set()
        for match in filter(None, map(_YEAR_LAST.match, column)):
            if int(match[3]) > 12:
                self._day_first.add(False)
            elif int(match[1]) > 12 or match[2] == ".":
                self._day_first.add(True)

    def read(self, cell: str) -> datetime | None:
        """In UTC, which a time with no zone is taken to be in."""
        with suppress(Unreadable, ValueError, ArithmeticError):
            if _NUMBER.fullmatch(cell) and not (len(cell) == 8 and cell.isdecimal()):
                return _from_number(float(cell.replace(",", ".")))
            with suppress(Unreadable):
                return optional_time(cell)
            return optional_time(self._from_words(cell).isoformat())
        raise Unreadable(f"{shown(cell)} is not a time: write it as 2024-03-14T09:30:00Z")

    def _from_words(self, cell: str) -> datetime:
        match = _YEAR_LAST.match(cell)
        if match and len(self._day_first) != 1 and int(match[1]) != int(match[3]):
            raise RumorwatchError(
                f"{shown(cell)} may have the day or the month first, and its column does not "
                "settle which: write dates as 2024-03-14"
            )
        day_first = bool(match) and True in self._day_first
        # The parser fills a missing year, month or day from its default, so two defaults show it.
        one, other = (
            parser.parse(_plain_offset(cell), default=default, dayfirst=day_first, tzinfos=_zone)
            for default in _UNLIKE_DEFAULTS
        )
        if one != other:
            raise ValueError(cell)
        return one


def _from_number(number: float) -> datetime | None:
    if 30_000 < number < 80_000:  # a spreadsheet's count of days
        return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))
    for per_second in (1, 1e3, 1e6, 1e9):
        if 1e8 < number / per_second < 1e10:
            return optional_time(number / per_second)
    raise ValueError(number)


def _plain_offset(cell: str) -> str:
    """The parser reads GMT+1 as POSIX does, an hour behind. People mean an hour ahead."""
    return re.sub(r"(GMT|UTC)(?=[-+]\d)", "", cell)


def _zone(name: str | None, offset: int | None) -> int | None:
    if name and offset is None:
        raise RumorwatchError(f"the time zone {name} is ambiguous: write an offset, such as -05:00")
    return offset
