"""What a request says, checked against a type."""

from typing import TypeVar

import msgspec
from flask import request

from posts.errors import RumorwatchError

Shape = TypeVar("Shape")


def from_query(shape: type[Shape]) -> Shape:
    return _checked(request.args.to_dict(), shape, strict=False)


def from_form(shape: type[Shape]) -> Shape:
    return _checked(request.form.to_dict(), shape, strict=False)


def from_body(shape: type[Shape]) -> Shape:
    try:
        return _checked(msgspec.json.decode(request.get_data()), shape, strict=True)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise RumorwatchError("the request is not JSON") from None


def _checked(given: object, shape: type[Shape], strict: bool) -> Shape:
    try:
        value = msgspec.convert(given, shape, strict=strict)
    except msgspec.ValidationError as error:
        raise RumorwatchError(f"the request cannot be read: {error}") from None
    if b"\\u0000" in msgspec.json.encode(value).replace(b"\\\\", b""):
        raise RumorwatchError("the request holds a NUL character, which Postgres cannot take")
    return value
