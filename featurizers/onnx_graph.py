"""Writes the few ONNX messages that the encoder needs.

The `onnx` package does this too, but importing it takes longer than loading the encoder. The
numbers here are the field numbers of onnx.proto.
"""

import struct
from collections.abc import Iterable, Sequence

FUSED = "com.microsoft"  # the domain of onnxruntime's own operators
_FLOAT, _INT, _INT32, _EXTERNAL = 1, 2, 6, 1


def node(operator: str, domain: str, inputs: Sequence[str], output: str, **options: float) -> bytes:
    attributes = [
        _message({1: name, 2: value, 20: _FLOAT})
        if isinstance(value, float)
        else _message({1: name, 3: value, 20: _INT})
        for name, value in options.items()
    ]
    return _message({1: list(inputs), 2: output, 4: operator, 5: attributes, 7: domain})


def weight(name: str, shape: Sequence[int], file: str, offset: int) -> bytes:
    """A float32 tensor that lies in another file."""
    place = [_message({1: "location", 2: file}), _message({1: "offset", 2: str(offset)})]
    return _message({1: list(shape), 2: _FLOAT, 8: name, 13: place, 14: _EXTERNAL})


def model(
    nodes: Iterable[bytes], weights: Iterable[bytes], floats: str, integers: str, output: str
) -> bytes:
    """A graph from a float32 tensor and an int32 tensor to one of float32."""
    *given, made = (
        _message({1: name, 2: _message({1: _message({1: kind})})})
        for name, kind in ((floats, _FLOAT), (integers, _INT32), (output, _FLOAT))
    )
    graph = _message({1: list(nodes), 2: "graph", 5: list(weights), 11: given, 12: made})
    return _message({1: 8, 7: graph, 8: [_message({1: "", 2: 17}), _message({1: FUSED, 2: 1})]})


def _message(fields: dict[int, float | str | bytes | list]) -> bytes:
    return b"".join(
        _field(number, value)
        for number, values in fields.items()
        for value in (values if isinstance(values, list) else [values])
    )


def _field(number: int, value: float | str | bytes) -> bytes:
    if isinstance(value, int):
        return _varint(number << 3) + _varint(value)
    if isinstance(value, float):
        return _varint(number << 3 | 5) + struct.pack("<f", value)
    data = value.encode() if isinstance(value, str) else value
    return _varint(number << 3 | 2) + _varint(len(data)) + data


def _varint(value: int) -> bytes:
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + _varint(value >> 7)
