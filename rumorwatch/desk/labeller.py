"""Sending reviewers' decisions down the same path as every other label."""

from collections import deque
from collections.abc import Sequence
from datetime import UTC, datetime
from threading import Lock
from typing import Annotated

from msgspec import Meta, Struct
from werkzeug.exceptions import NotFound

from posts.label import MOMENT, Class, Label, Veracity, standing
from store import queue, reviews
from store.database import Database
from streams.replay import Inlet

MAX_NOTE_LENGTH = 2_000


class Choice(Struct, frozen=True, forbid_unknown_fields=True):
    conversation_id: str
    label: Class | None
    note: Annotated[str, Meta(max_length=MAX_NOTE_LENGTH)] | None = None
    veracity: Veracity | None = None


class Receipt(Struct):
    at: datetime
    undo: list[Choice]  # what the reviewer had said before


class Labeller:
    def __init__(self, database: Database, inlet: Inlet) -> None:
        self._database, self._inlet = database, inlet
        self._lock = Lock()
        # A label takes a moment to reach Postgres, and the next key may come sooner.
        self._sent: deque[Label] = deque(maxlen=5_000)

    def send(self, reviewer: str, choices: Sequence[Choice]) -> Receipt:
        """Returns once the labels are safe. Those on deleted posts are left out."""
        wanted = {choice.conversation_id: choice for choice in choices}
        with self._database.transaction() as connection:
            ids = [entry.conversation_id for entry in queue.entries(connection, wanted)]
            stored = reviews.standing_on(connection, ids)
        if not ids:
            raise NotFound("This post has been deleted.")
        with self._lock:
            earlier = {
                it.conversation_id: it
                for it in standing([*stored, *self._sent])
                if it.labeler == reviewer and it.conversation_id in ids
            }
            at = max([datetime.now(UTC), *(it.labelled_at + MOMENT for it in earlier.values())])
            labels = [
                Label(it.conversation_id, it.label, reviewer, at, it.note, it.veracity)
                for it in map(wanted.__getitem__, ids)
            ]
            for label in labels:
                self._inlet.label(label)
            self._inlet.flush()
            self._sent.extend(labels)
        before = [earlier.get(id_, Label(id_, None)) for id_ in ids]
        return Receipt(
            at, [Choice(it.conversation_id, it.label, it.note, it.veracity) for it in before]
        )
