"""From the table to the topic."""

from collections.abc import Sequence
from contextlib import suppress

from store import outbox
from store.database import Conflict, Database
from streams.message import Outlet, Rejection


class Sender:
    def __init__(self, database: Database, outlet: Outlet | None) -> None:
        self._database, self._outlet = database, outlet
        self._in_doubt: set[str] = set()

    def reject(self, rejections: Sequence[Rejection]) -> None:
        if self._outlet:
            self._outlet.reject(rejections)

    def publish(self) -> None:
        """Sends every revision that is stored and unsent, whichever process stored it."""
        while self._outlet:
            with suppress(Conflict):
                if self._publish_some(self._outlet) < outbox.CHUNK:
                    return

    def _publish_some(self, outlet: Outlet) -> int:
        with self._database.transaction() as connection:
            if self._in_doubt:
                # These were on their way when their locks were lost, and may have landed on top
                # of a later revision from another worker.
                outbox.mark_unsent(connection, self._in_doubt)
            if unsent := outbox.claim(connection):
                self._in_doubt.update(unsent)
                outlet.publish(unsent)
        self._in_doubt.clear()
        return len(unsent)
