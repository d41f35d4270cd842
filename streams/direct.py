"""The stream with no Kafka: posts and labels go straight to the batch step, in this process."""

import time
from collections.abc import Sequence

from msgspec import json

from posts.label import Label
from streams.message import BATCH_SIZE, CONVERSATION_HEADER, Message
from streams.step import Step


class DirectInlet:
    def __init__(self, step: Step) -> None:
        self._step = step
        self._offset = 0
        self._posts: list[Message] = []
        self._labels: list[Message] = []

    def post(
        self, payload: bytes | None, key: str | None = None, conversation_id: str | None = None
    ) -> None:
        headers = [(CONVERSATION_HEADER, conversation_id.encode())] if conversation_id else []
        self._posts.append(self._message("posts", payload, headers))
        if len(self._posts) >= BATCH_SIZE:
            self.flush()

    def label(self, label: Label) -> None:
        self._labels.append(self._message("labels", json.encode(label), []))

    def flush(self) -> None:
        if self._posts:
            self._step.take_posts(self._posts)
        if self._labels:
            self._step.take_labels(self._labels)
        self._posts, self._labels = [], []
        while self._step.tend():
            pass

    def _message(
        self, topic: str, value: bytes | None, headers: Sequence[tuple[str, bytes]]
    ) -> Message:
        self._offset += 1
        return Message(topic, 0, self._offset, time.time(), value, headers=headers)
