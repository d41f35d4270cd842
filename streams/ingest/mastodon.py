"""Mastodon: one timeline of one server, as server-sent events, with its gaps filled over REST."""

import logging
import re
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from http import HTTPStatus
from typing import Annotated

from cachetools import LRUCache
from msgspec import DecodeError, Meta, Raw, Struct, json
from yarl import URL

from posts.errors import RumorwatchError
from posts.mastodon import Envelope, local_id
from streams.ingest import replies
from streams.ingest.backoff import Trouble
from streams.ingest.clock import Clock
from streams.ingest.connector import Connector, together
from streams.ingest.relay import Relay
from streams.ingest.web import Query, Refused, Web, address

_PACE_SECONDS = 1.1  # a server allows 300 requests in five minutes
_PAGE = 40
_ATTEMPTS = 3  # at one thread, while the others wait
_OVERLAP = 60_000 << 16  # a minute's ids: a status can be saved before one with a lower id
_MAX_REMEMBERED = 100_000
# For each: the path of its stream, the path of its pages, and the query of its pages.
_TIMELINES: dict[str, tuple[str, str, Query]] = {
    "public": ("public", "public", {}),
    "local": ("public/local", "public", {"local": "true"}),
    "home": ("user", "home", {}),
}

log = logging.getLogger(__name__)


class _Version(Struct, frozen=True):
    id: Annotated[str, Meta(pattern=r"^[\w-]{1,64}$")]  # it goes into a cursor and an address
    edited_at: str | None = None


class _Context(Struct):
    descendants: list[Raw]


class _Urls(Struct):
    streaming: str | None = None


class _Configuration(Struct):
    urls: _Urls | None = None


class _Instance(Struct):
    configuration: _Configuration | None = None


class Mastodon(Connector):
    def __init__(
        self, url: URL, token: str, timeline: str, follow: timedelta, clock: Clock
    ) -> None:
        self._stream_query: Query = {}
        if timeline in _TIMELINES:
            self._stream, self._pages, self._page_query = _TIMELINES[timeline]
        elif re.fullmatch(r"#[^\s#/.]+", timeline):
            self._stream, self._pages, self._page_query = "hashtag", f"tag/{timeline[1:]}", {}
            self._stream_query = {"tag": timeline[1:]}
        else:
            raise RumorwatchError("a timeline is public, local, home or '#HASHTAG'")
        self.server = url.host_port_subcomponent or ""
        self.follow = follow
        self._web = Web(url.origin(), clock, token, _PACE_SECONDS)
        self._cursor: str | None = None
        self._replies_sent = LRUCache[_Version, bool](_MAX_REMEMBERED)

    async def read(self, relay: Relay, cursor: str | None) -> None:
        self._cursor = cursor
        if bare := sorted(name for name in relay.watch.accounts if "@" not in name):
            raise RumorwatchError(f"write the account {bare[0]} as NAME@SERVER")
        async with self._web:
            url = await self._streaming_url() / "api/v1/streaming" / self._stream
            prefix = local_id(self.server, "?")[:-1]
            await together(
                self._web.keep_open(partial(self._listen, relay, url)),
                replies.follow(
                    relay,
                    self.follow,
                    partial(self._ask_for_replies, relay),
                    at_once=1,
                    usable=lambda id_: id_.startswith(prefix),
                ),
            )

    async def _streaming_url(self) -> URL:
        """Large servers stream from another host, and a redirect there would lose the token."""
        with suppress(Refused):
            instance = await self._web.page("api/v2/instance", {}, _Instance)
            urls = instance.configuration and instance.configuration.urls
            if urls and urls.streaming:
                return address(urls.streaming).origin()
        return self._web.url

    async def _listen(self, relay: Relay, url: URL) -> None:
        if self._cursor is None:
            await self._advance(relay, await self._newest_id())
        async with self._web.lines(url, self._stream_query) as lines:
            log.info("connected to %s", url.host)
            # The stream holds all that comes after this, so the pages need only reach its start.
            await self._catch_up(relay)
            async for event, data in _events(lines):
                if event == "delete":
                    await self._put(relay, event, json.encode(data.decode(errors="replace")))
                elif event in ("update", "status.update"):
                    await self._put(relay, event, data)
                if event == "update" and (version := _version(data)):
                    await self._advance(relay, version.id)

    async def _catch_up(self, relay: Relay) -> None:
        newest, after = await self._newest_id(), self._cursor or "0"
        if after.isdecimal() and int(after) > _OVERLAP:
            after = str(int(after) - _OVERLAP)
        while _order(after) < _order(newest):
            page = await self._page({"min_id": after, "limit": _PAGE})
            for status in reversed(page):  # a page lists the newest first
                await self._put(relay, "update", bytes(status))
            if _order(reached := _greatest_id(page)) <= _order(after):
                return
            await self._advance(relay, after := reached)

    async def _ask_for_replies(self, relay: Relay, ids: list[str], _: float | None) -> None:
        """A public timeline leaves out replies to other people."""
        path = f"api/v1/statuses/{ids[0].rpartition('/')[2]}/context"
        try:
            context = await self._web.page(path, {}, _Context, attempts=_ATTEMPTS)
        except Trouble:
            return  # its next turn asks for all its replies again
        except Refused as refusal:
            if refusal.status == HTTPStatus.UNAUTHORIZED:
                raise
            return  # it is deleted or hidden
        for status in map(bytes, context.descendants):
            if (version := _version(status)) and not self._replies_sent.get(version):
                await self._put(relay, "update", status)
                self._replies_sent[version] = True

    async def _newest_id(self) -> str:
        return _greatest_id(await self._page({"limit": _PAGE}))

    async def _page(self, query: Query) -> list[Raw]:
        path = f"api/v1/timelines/{self._pages}"
        return await self._web.page(path, {**self._page_query, **query}, list[Raw])

    async def _put(self, relay: Relay, event: str, payload: bytes) -> None:
        await relay.put(json.encode(Envelope(event, Raw(payload), self.server)))

    async def _advance(self, relay: Relay, id_: str) -> None:
        self._cursor = max(id_, self._cursor or "0", key=_order)
        await relay.put(None, self._cursor)


async def _events(lines: AsyncIterator[bytes]) -> AsyncIterator[tuple[str, bytes]]:
    """Mastodon writes each payload on one line. A heartbeat is a comment, with no field's name."""
    event = ""
    async for line in lines:
        field, _, value = line.partition(b":")
        if field == b"event":
            event = value.strip().decode(errors="replace")
        elif field == b"data":
            yield event, value.strip()


def _version(status: bytes) -> _Version | None:
    try:
        return json.decode(status, type=_Version)
    except (DecodeError, UnicodeDecodeError, RecursionError):
        return None


def _greatest_id(page: list[Raw]) -> str:
    versions = filter(None, (_version(bytes(status)) for status in page))
    return max((version.id for version in versions), key=_order, default="0")


def _order(id_: str) -> tuple[int, str]:
    """Ids need not be numbers, but they sort as numbers do."""
    return len(id_), id_
