"""What goes into the batch step and what comes out, with no word of Kafka."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from msgspec import Struct

from models.verdict import Verdict

BATCH_SIZE = 5_000
MAX_VALUE_BYTES = 950_000  # the most that any default broker takes, less room for key and headers
CONVERSATION_HEADER = "conversation-id"


class Message(Struct, frozen=True, gc=False):
    topic: str
    partition: int
    offset: int
    timestamp: float  # Unix seconds
    value: bytes | None
    key: bytes | None = None
    headers: Sequence[tuple[str, bytes | None]] = ()


class Rejection(Struct, frozen=True):
    message: Message
    reason: str


class Outlet(Protocol):
    """Each method returns once everything is delivered, or raises `Outage`."""

    def publish(self, verdicts: Mapping[str, Verdict | None]) -> None: ...

    def reject(self, rejections: Sequence[Rejection]) -> None: ...
