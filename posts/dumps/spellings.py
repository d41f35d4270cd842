"""Labels, counts and flags, as people and spreadsheets spell them."""

import re
import unicodedata
from decimal import Decimal

from posts.errors import RumorwatchError, Unreadable

_MISSING = {"", "-", "na", "n/a", "nan", "nat", "none", "null", "<na>", "\\n"}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|div/0!|value!|ref!|name\?|num!|null!)")
_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0"), False),
}
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_GROUPED = re.compile(r"[1-9]\d{0,2}([,. '’])\d{3}(\1\d{3})*")
_NUMBER = re.compile(r"[-+]?\d{1,20}([.,]\d{1,20})?(e[-+]?\d{1,2})?")


def folded(cell: str) -> str:
    """Without the differences that a reader would not notice: case, width, spaces, a full stop."""
    return unicodedata.normalize("NFKC", cell).casefold().strip().removesuffix(".")


def is_missing(cell: str) -> bool:
    word = cell.strip().lower()
    return word in _MISSING or bool(_SPREADSHEET_ERROR.fullmatch(word))


def is_rumor(cell: str) -> bool | None:
    if is_missing(cell):
        return None
    word = folded(cell)
    if re.fullmatch(r"rumou?rs?|1([.,]0+)?(e\+0+)?", word):
        return True
    if re.fullmatch(r"(non|not|no)[\W_]*(a )?rumou?rs?|0([.,]0+)?(e\+0+)?", word):
        return False
    if word in ("true", "false"):
        raise RumorwatchError(
            f'the label {shown(cell)} is ambiguous between "is a rumor" and "proved true": '
            "write rumor or non-rumor"
        )
    raise RumorwatchError(f"{shown(cell)} is not a label: write rumor or non-rumor, or 1 or 0")


def event_name(cell: str) -> str | None:
    return None if is_missing(cell) else unicodedata.normalize("NFC", cell).strip()


def flag(cell: str) -> bool:
    if (word := folded(cell)) in _FLAGS:
        return _FLAGS[word]
    raise Unreadable(f"{shown(cell)} is neither true nor false")


def count(cell: str) -> int:
    word = folded(cell)
    if re.fullmatch(r"[1-9]\d{0,2}\.000", word):
        raise RumorwatchError(
            f"{shown(cell)} may mean {word[:-4]} or {word.replace('.', '')}: "
            "write counts with no separator"
        )
    if _GROUPED.fullmatch(word):  # a count is whole, so the mark cannot be a decimal one
        return int(re.sub(r"\D", "", word))
    if _NUMBER.fullmatch(word) and (number := Decimal(word.replace(",", "."))) == int(number):
        return int(number)
    raise Unreadable(f"{shown(cell)} is not a whole number")


def guarded(text: str) -> str:
    """Marked as text where a spreadsheet would otherwise run it."""
    return f"'{text}" if text.lstrip(" ").startswith(_FORMULA_STARTS) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell and guarded(cell[1:]) == cell else cell


def shown(cell: str) -> str:
    """A cell as it appears in a one-line message."""
    return repr(cell if len(cell) <= 40 else cell[:40] + "…")
