"""JSON from strangers: its limits, and the characters that Postgres cannot store."""

import re
from itertools import accumulate

from msgspec import DecodeError, ValidationError

from posts.errors import Unreadable

MAX_BYTES = 900_000  # so that its verdict fits a topic with Kafka's default limit of 1 MB
MAX_DEPTH = 100

_SUSPECT_ESCAPE = re.compile(rb"\\u(?:0000|[dD][89a-fA-F])")
# An escaped backslash and a whole surrogate pair are matched only so that they are stepped over.
_ESCAPE = re.compile(
    rb"(\\\\|\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w)|\\u0000|\\u[dD][89a-fA-F]\w\w"
)
_NOT_A_BRACKET = re.compile(rb'"(?:[^"\\]|\\.)*+"?|[^"\[\]{}]++', re.DOTALL)


def screened(payload: bytes | None) -> bytes:
    """The payload, repaired, if it is within the limits."""
    if not payload:
        raise Unreadable("it is empty")
    if len(payload) > MAX_BYTES:
        raise Unreadable(f"it is larger than {MAX_BYTES:,} bytes")
    if payload.count(b"[") + payload.count(b"{") > MAX_DEPTH and _depth(payload) > MAX_DEPTH:
        raise Unreadable(f"it is nested more than {MAX_DEPTH} deep")
    return repaired(payload)


def repaired(payload: bytes) -> bytes:
    """With U+FFFD for each NUL and each half surrogate pair."""
    if _SUSPECT_ESCAPE.search(payload):
        return _ESCAPE.sub(lambda match: match[1] or rb"\ufffd", payload)
    return payload


def _depth(payload: bytes) -> int:
    brackets = _NOT_A_BRACKET.sub(b"", payload)
    return max(accumulate(1 if bracket in b"[{" else -1 for bracket in brackets), default=0)


class explained:  # a generator would cost a tenth as much as reading the message
    """Turns the decoder's errors into reasons for rejecting a message."""

    def __enter__(self) -> None:
        pass

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        if isinstance(error, UnicodeDecodeError):
            raise Unreadable("it is not valid UTF-8") from None
        if isinstance(error, DecodeError):
            fault = "has the wrong shape" if isinstance(error, ValidationError) else "is not JSON"
            raise Unreadable(f"it {fault}: {error}") from None
