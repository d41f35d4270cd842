"""Bluesky, through a Jetstream server of either version."""

import logging
from contextlib import suppress
from functools import partial
from http import HTTPStatus

from msgspec import DecodeError, Struct, json
from yarl import URL

from posts.bluesky import EPOCH, MICROSECOND, POSTS, REPOSTS, Frame, decode_frame
from posts.errors import Unreadable
from posts.payload import MAX_BYTES, explained, screened
from streams.ingest.backoff import Trouble
from streams.ingest.clock import Clock
from streams.ingest.connector import Connector, together
from streams.ingest.profiles import PACE_SECONDS, Profiles
from streams.ingest.relay import Relay, Sent
from streams.ingest.web import Query, Refused, Web

V1, V2 = "/subscribe", "/xrpc/network.bsky.jetstream.subscribeEvents"
_OVERLAP_US = 5_000_000

log = logging.getLogger(__name__)


class _Position(Struct, frozen=True):
    """`seq` is exact, but only on the server that gave it. A time works on any."""

    server: str
    time_us: int
    seq: int | None


class Bluesky(Connector):
    def __init__(self, url: URL, profiles_url: URL, clock: Clock) -> None:
        self._web = Web(url if url.path != "/" else url.with_path(V2), clock)
        self._is_v1 = self._web.url.path.rstrip("/").endswith(V1)
        self._server = str(self._web.url)
        self._appview = Web(profiles_url, clock, pace=PACE_SECONDS)
        self._profiles = Profiles(self._appview)
        self._position: _Position | None = None
        self._last_start: _Position | None = None

    async def read(self, relay: Relay, cursor: str | None) -> None:
        with suppress(DecodeError):  # another platform's feed had this name
            self._position = json.decode(cursor, type=_Position) if cursor else None
        async with self._web, self._appview:
            relay.watch.accounts |= await self._profiles.resolve(relay.watch.accounts)
            await together(
                self._web.keep_open(partial(self._listen, relay)), self._profiles.supply(relay)
            )

    def on_sent(self, message: Sent) -> None:
        self._profiles.want(message)

    async def _listen(self, relay: Relay) -> None:
        query = self._query()
        protocols = () if self._is_v1 else ("xrpc.v1.json",)
        try:
            async with self._web.frames(self._web.url, query, protocols) as frames:
                log.info("connected to %s", self._web.url.host)
                async for frame in frames:
                    await self._take(relay, frame)
        except Refused as refusal:
            position = self._position
            if refusal.status != HTTPStatus.BAD_REQUEST or not position:
                raise
            if query["cursor"] != position.seq:
                raise
            # The server refuses a number that is too old, but moves a time up to what it still has.
            self._position = _Position(position.server, position.time_us, None)
            raise Trouble("network", "it no longer has the saved cursor") from None

    def _query(self) -> Query:
        query: dict[str, str | int | list[str]] = {"maxMessageSizeBytes": MAX_BYTES}
        if self._is_v1:
            query["wantedCollections"] = [POSTS, REPOSTS]
        else:
            query |= {"collections": [POSTS, REPOSTS], "kinds": ["commit", "account"]}
        if position := self._position:
            if position.seq is not None and position.server == self._server:
                query["cursor"] = position.seq
            else:
                # With no overlap after a connection that got no further, so that the next one can.
                overlap = 0 if position == self._last_start else _OVERLAP_US
                query["cursor"] = max(position.time_us - overlap, 1)
            self._last_start = position
        return query

    async def _take(self, relay: Relay, payload: bytes) -> None:
        try:
            with explained():
                event = decode_frame(screened(payload)).event
            self._advance(event)
        except Unreadable:
            await relay.put(payload)
            return
        if event.name in ("info", "error"):
            log.warning(
                "%s says %s", self._web.url.host, self._web.quoted(payload.decode(errors="replace"))
            )
        if (event.commit or event).collection == POSTS:
            payload = self._profiles.attached(payload, event.did)
        await relay.put(payload, json.encode(self._position).decode() if self._position else None)

    def _advance(self, event: Frame) -> None:
        if seen_at := event.seen_at:
            time_us, last = (seen_at - EPOCH) // MICROSECOND, self._position
            seq = None if self._is_v1 else event.seq
            self._position = _Position(self._server, max(time_us, last.time_us if last else 0), seq)
