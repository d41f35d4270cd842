"""From a connector to Kafka: queue, filter, remember, send, and only then save the cursor."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from datetime import timedelta
from functools import partial
from typing import NamedTuple, TypeVar

from sqlalchemy import Connection

from posts.decode import decode
from posts.errors import Outage, Unreadable
from posts.payload import MAX_BYTES
from posts.post import Event, Skip
from store import feeds
from store.database import Conflict, Database
from streams.ingest.clock import Clock
from streams.ingest.gate import admit, is_source, links
from streams.ingest.watch import Watch
from streams.producer import Producer

Result = TypeVar("Result")

MAX_QUEUED = 1_000
_GATHER_SECONDS = 0.1  # so that a firehose costs Postgres a few transactions a second
_RETRY_SECONDS = 1

log = logging.getLogger(__name__)


class Sent(NamedTuple):
    payload: bytes
    events: list[Event]  # none, if it is unreadable


class _Item(NamedTuple):
    payload: bytes | None
    cursor: str | None


class Relay:
    def __init__(
        self, feed: str, watch: Watch, database: Database, producer: Producer, clock: Clock
    ) -> None:
        self.feed, self.watch, self.clock = feed, watch, clock
        self._database, self._producer = database, producer
        self._sources = f"{feed} sources"  # a feed's name holds no space
        self._queue = asyncio.Queue[_Item](MAX_QUEUED)
        self._closing = False
        self.read = self.sent = 0

    async def put(self, payload: bytes | None, cursor: str | None = None) -> None:
        """Waits while the queue is full. `cursor` is saved once all before it is in Kafka."""
        # Just over the limit, it still fits in Kafka, and the worker rejects it with the cause.
        await self._queue.put(_Item(payload and payload[: MAX_BYTES + 1], cursor))

    async def saved_cursor(self) -> str | None:
        return await self._patiently(partial(self._query, partial(feeds.cursor, feed=self.feed)))

    async def sources(self, within: timedelta, limit: int) -> dict[str, float]:
        """Each id of the sources that passed lately, with its age in seconds."""
        newest = partial(feeds.newest, feed=self._sources, within=within, limit=limit)
        return await self._patiently(partial(self._query, newest))

    async def pump(self, on_sent: Callable[[Sent], None], *, note_sources: bool) -> None:
        """Returns once it is closed and empty. Raises `Outage` only if it is closed during one."""
        while not (self._closing and self._queue.empty()):
            if not self._queue.full():
                await asyncio.sleep(_GATHER_SECONDS)
            if batch := [self._queue.get_nowait() for _ in range(self._queue.qsize())]:
                sent = await self._patiently(partial(self._deliver, batch, note_sources))
                self.read += sum(item.payload is not None for item in batch)
                self.sent += len(sent)
                for message in sent:
                    on_sent(message)

    def close(self) -> None:
        self._closing = True

    def _deliver(self, batch: Sequence[_Item], note_sources: bool) -> list[Sent]:
        """Doing this twice sends duplicates, which change nothing."""
        read = [message for item in batch if item.payload and (message := _read(item.payload))]
        sent = self._query(partial(self._admit, read, note_sources)) if read else []
        for payload, events in sent:
            self._producer.post(payload, links(events[0])[0] if events else None)
        self._producer.flush()
        if cursors := [item.cursor for item in batch if item.cursor]:
            self._query(partial(feeds.save_cursor, feed=self.feed, position=cursors[-1]))
        return sent

    def _admit(self, read: list[Sent], note_sources: bool, connection: Connection) -> list[Sent]:
        """Ids are stored before their posts are sent, so no crash can hide a later deletion."""
        linked = {id_ for message in read for event in message.events for id_ in links(event)}
        stored = feeds.known(connection, self.feed, linked)
        known = set(stored)
        passes = admit([message.events for message in read], self.watch, known)
        feeds.remember(connection, self.feed, known - stored)
        # Nothing tells whether an unreadable one is wanted. On the rejected topic it can be seen.
        sent = [it for it, passed in zip(read, passes, strict=True) if passed or not it.events]
        if note_sources:
            sources = [events for _, events in sent if events and is_source(events[0])]
            ids = {links(event)[-1] for events in sources for event in events}
            feeds.remember(connection, self._sources, ids)
        return sent

    def _query(self, work: Callable[[Connection], Result]) -> Result:
        with self._database.transaction() as connection:
            return work(connection)

    async def _patiently(self, work: Callable[[], Result]) -> Result:
        reported = False
        while True:
            try:
                return await asyncio.to_thread(work)
            except Conflict:
                continue
            except Outage as outage:
                if self._closing:
                    raise
                if not reported:
                    log.warning("%s; reading is paused until it is back", outage)
                reported = True
                await self.clock.sleep(_RETRY_SECONDS)


def _read(payload: bytes) -> Sent | None:
    try:
        events = decode(payload)
    except Unreadable:
        return Sent(payload, [])
    return None if isinstance(events, Skip) else Sent(payload, events)
