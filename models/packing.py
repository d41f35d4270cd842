"""MessagePack that also carries arrays. Reading it builds data and runs no code."""

from io import BytesIO
from typing import Any, TypeVar

import numpy as np
from msgspec import msgpack

T = TypeVar("T")


def pack(value: object) -> bytes:
    return msgpack.encode(value, enc_hook=_write_array)


def unpack(data: Any, shape: type[T]) -> T:
    return msgpack.decode(data, type=shape, dec_hook=_read_array)


def _write_array(array: np.ndarray) -> bytes:
    buffer = BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return buffer.getvalue()


def _read_array(_: type, data: bytes) -> np.ndarray:
    return np.load(BytesIO(data), allow_pickle=False)
