"""The model file: a line that names the format, then compressed MessagePack."""

import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import MsgspecError, Raw, Struct
from msgspec.structs import asdict

from models.members.kinds import KINDS, member_class
from models.model import Card, Model
from models.packing import pack, unpack
from models.panel import Triage
from models.stacker import Stacker
from posts.errors import RumorwatchError

FORMAT = 1
SHIPPED = Path(__file__).with_name("default.model")
_HEADER = re.compile(rb"rumorwatch model (\d{1,6})\n")


class _Stored(Struct):
    members: dict[str, tuple[str, Raw]]  # the kind says how to read the rest
    triage: Triage
    stacker: Stacker
    threshold: float
    languages: tuple[str, ...]
    card: Card
    training_ids: np.ndarray


def to_bytes(model: Model) -> bytes:
    members = {name: (member.kind, member) for name, member in model.members.items()}
    body = pack(asdict(model) | {"members": members})
    return b"rumorwatch model %d\n" % FORMAT + zlib.compress(body)


def from_bytes(data: bytes, origin: str = "The model file") -> Model:
    header = _HEADER.match(data)
    if not header:
        raise RumorwatchError(f"{origin} is damaged, or is not a rumorwatch model.")
    too_new = RumorwatchError(f"{origin} was made by a newer rumorwatch. Upgrade to read it.")
    if int(header[1]) > FORMAT:
        raise too_new
    try:
        stored = unpack(zlib.decompress(data[header.end() :]), _Stored)
        if any(kind not in KINDS for kind, _ in stored.members.values()):
            raise too_new
        members = {
            name: unpack(state, member_class(kind))
            for name, (kind, state) in stored.members.items()
        }
    except (zlib.error, MsgspecError, EOFError) as error:
        raise RumorwatchError(f"{origin} is damaged. Copy or train it again.") from error
    fields: dict[str, Any] = asdict(stored) | {"members": members}
    return Model(**fields)


def save(model: Model, path: Path) -> None:
    """Replaces the file in one step, so that a reader never sees half a model."""
    partial = path.parent / f"{path.name}.partial"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(to_bytes(model))
        partial.replace(path)
    except OSError as error:
        if partial.is_file():
            partial.unlink()
        raise RumorwatchError(f"Cannot write the model to {path}: {error.strerror}.") from error


def load(path: Path | None = None) -> Model:
    """With no path, the model that ships with rumorwatch."""
    path = path or SHIPPED
    try:
        data = path.read_bytes()
    except OSError as error:
        raise RumorwatchError(f"Cannot read the model {path}: {error.strerror}.") from error
    return from_bytes(data, f"The model file {path}")
