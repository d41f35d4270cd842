"""One inlet for the replay and for the desk's threads."""

from threading import Lock

from posts.label import Label
from streams.replay import Inlet


class SharedInlet:
    def __init__(self, inlet: Inlet) -> None:
        self._inlet, self._lock = inlet, Lock()

    def post(
        self, payload: bytes, key: str | None = None, conversation_id: str | None = None
    ) -> None:
        with self._lock:
            self._inlet.post(payload, key, conversation_id)

    def label(self, label: Label) -> None:
        with self._lock:
            self._inlet.label(label)

    def flush(self) -> None:
        with self._lock:
            self._inlet.flush()
