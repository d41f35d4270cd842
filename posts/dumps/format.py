"""What every kind of dump has to provide."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import NamedTuple

from posts.dumps.files import File


class Entry(NamedTuple):
    """One message of a dump, with what the dump says about it beside the message itself."""

    payload: bytes
    conversation_id: str | None = None
    label: bool | None = None  # True for a rumor
    event: str | None = None
    origin: str = ""
    fault: str | None = None  # why the payload will not decode, where the dump knows better


class Format(ABC):
    """Reads one kind of dump. It is offered each file once, in the order of storage."""

    @abstractmethod
    def claims(self, file: File) -> bool: ...

    @abstractmethod
    def read(self, file: File) -> Iterable[Entry]: ...

    def finish(self) -> Iterable[Entry]:
        """The entries that had to wait for another file."""
        return ()
