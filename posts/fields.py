"""Ids, times and counts, as every platform's reader needs them."""

import re
from datetime import UTC, datetime

from posts.errors import Unreadable

MAX_ID_BYTES = 400
RawId = str | int | float | None  # a float is accepted only to be refused with a reason
RawTime = str | int | float | None

_DESTROYED_ID = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
_MONTHS = {
    name: f"{number:02}"
    for number, name in enumerate("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(), 1)  # noqa: SIM905
}
_FIRST_MILLISECONDS = 1e11  # as seconds this is the year 5138; as milliseconds, 1973


def optional_id(value: RawId) -> str | None:
    if value is None:
        return None
    if isinstance(value, str) and len(value) < 40 and value.isalnum():
        return value  # nearly every id, and nothing below would change it
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)  # pandas writes a column of small ids with gaps as floats
    text = str(value).strip()
    if isinstance(value, float) or _DESTROYED_ID.fullmatch(text):
        raise Unreadable(f"the id {text} went through a float and lost digits; write ids as text")
    if len(text.encode()) > MAX_ID_BYTES:
        raise Unreadable(f"an id is longer than {MAX_ID_BYTES} bytes")
    return text or None


def required_id(value: RawId) -> str:
    if text := optional_id(value):
        return text
    raise Unreadable("it has no id")


def optional_time(value: RawTime) -> datetime | None:
    """ISO 8601, Twitter's own spelling, or Unix time. A time with no zone is in UTC."""
    if value is None or value == "":
        return None
    try:
        if not isinstance(value, str):
            return datetime.fromtimestamp(value / (1000 if value > _FIRST_MILLISECONDS else 1), UTC)
        moment = datetime.fromisoformat(_twitter_to_iso(value) if value[0].isalpha() else value)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, KeyError, OverflowError, OSError):
        raise Unreadable(f"{str(value)[:40]!r} is not an ISO 8601 or Unix time") from None


def _twitter_to_iso(value: str) -> str:
    # strptime would cost more than the rest of reading a tweet, and follows the locale.
    _, month, day, clock, zone, year = value.split()
    return f"{year}-{_MONTHS[month]}-{day}T{clock}{zone}"


def optional_count(value: int | None) -> int | None:
    """Platforms write a negative count where they do not know it."""
    return value if value is not None and 0 <= value < 2**53 else None
