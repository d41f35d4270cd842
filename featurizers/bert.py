"""A small BERT as an onnxruntime session that reads the published safetensors file in place.

It runs in float32. In int8, a text's vector moves with its neighbours in the batch, and with
the last bit of a processor's rounding.
"""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import onnxruntime

from featurizers import onnx_graph

LAYERS, HEADS, EPSILON = 12, 12, 1e-12


class Bert:
    def __init__(self, path: Path) -> None:
        path = path.resolve()
        tensors = _tensors(path)
        # Mapped, so that only the words in use take memory.
        self._words, self._places, self._segments = (
            np.memmap(path, "<f4", "r", *tensors[f"embeddings.{table}_embeddings.weight"])
            for table in ("word", "position", "token_type")
        )
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        folder = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(folder, str(path.parent))
        self._session = onnxruntime.InferenceSession(
            _model(path.name, tensors), options, ["CPUExecutionProvider"]
        )

    def __call__(self, texts: Sequence[Sequence[int]]) -> list[np.ndarray]:
        """For each text's tokens, the mean of the last layer."""
        lengths = np.array([len(text) for text in texts], np.int32)
        tokens = np.zeros((len(texts), lengths.max()), int)
        tokens[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(texts)
        embedded = self._words[tokens] + self._places[: lengths.max()] + self._segments[0]
        [last] = self._session.run(None, {"embedded": np.asarray(embedded), "lengths": lengths})
        return [rows[:length].mean(axis=0) for rows, length in zip(last, lengths, strict=True)]


def _tensors(path: Path) -> dict[str, tuple[int, tuple[int, ...]]]:
    """Each tensor's offset in the file, and its shape."""
    with path.open("rb") as file:
        length = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(length))
    return {
        name: (8 + length + entry["data_offsets"][0], tuple(entry["shape"]))
        for name, entry in header.items()
        if "shape" in entry
    }


def _model(file: str, tensors: dict[str, tuple[int, tuple[int, ...]]]) -> bytes:
    nodes: list[bytes] = []
    used: set[str] = set()

    def node(operator: str, *inputs: str, domain: str = onnx_graph.FUSED, **options: float) -> str:
        output = f"node{len(nodes)}"
        nodes.append(onnx_graph.node(operator, domain, inputs, output, **options))
        used.update(inputs)
        return output

    def product(x: str, name: str) -> str:
        return node("FusedMatMul", x, f"{name}.weight", transB=1)

    def add_and_norm(x: str, residual: str, name: str) -> str:
        x, bias = product(x, f"{name}.dense"), f"{name}.dense.bias"
        norm = f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias"
        return node("SkipLayerNormalization", x, residual, *norm, bias, epsilon=EPSILON)

    norm = "embeddings.LayerNorm.weight", "embeddings.LayerNorm.bias"
    x = node("LayerNormalization", "embedded", *norm, domain="", epsilon=EPSILON)
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        names = (f"{layer}.attention.self.{part}" for part in ("query", "key", "value"))
        parts = [node("Add", product(x, name), f"{name}.bias", domain="") for name in names]
        attended = node("MultiHeadAttention", *parts, "", "lengths", num_heads=HEADS)
        x = add_and_norm(attended, x, f"{layer}.attention.output")
        wide = f"{layer}.intermediate.dense"
        x = add_and_norm(node("BiasGelu", product(x, wide), f"{wide}.bias"), x, f"{layer}.output")
    weights = [
        onnx_graph.weight(name, shape, file, offset)
        for name, (offset, shape) in tensors.items()
        if name in used
    ]
    return onnx_graph.model(nodes, weights, "embedded", "lengths", x)
