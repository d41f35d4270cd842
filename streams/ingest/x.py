"""X: the filtered stream, with searches for its gaps and for replies."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any, NoReturn

from msgspec import DecodeError, Raw, Struct, json
from yarl import URL

from posts.errors import Unreadable
from posts.fields import optional_time
from streams.ingest import replies, x_rules
from streams.ingest.clock import Clock
from streams.ingest.connector import Connector, together
from streams.ingest.relay import Relay
from streams.ingest.web import Web

_PACE_SECONDS = 2.1  # an app may search 450 times in 15 minutes
_SEARCH_LAG = 45  # seconds before a new post can be found
_OVERLAP = 60  # seconds by which posts come out of order, or clocks differ
_SEARCHABLE = timedelta(days=7, hours=-1).total_seconds()
_THREADS_AT_ONCE = 13  # as many as one query can name
_PARTITIONS = (1, 2, 3, 4)
_FIELDS = {
    "expansions": "author_id",
    "tweet.fields": "attachments,author_id,conversation_id,created_at,lang,note_tweet,"
    "public_metrics,referenced_tweets",
    "user.fields": "created_at,description,location,public_metrics,url,verified",
}

log = logging.getLogger(__name__)


class _Head(Struct):
    id: str | None = None
    author_id: str | None = None
    created_at: str | None = None


class _Line(Struct):
    data: _Head | None = None


class _Includes(Struct):
    users: list[Raw] = []


class _Meta(Struct):
    next_token: str | None = None


class _Page(Struct):
    meta: _Meta
    data: list[Raw] = []
    includes: _Includes | None = None


class X(Connector):
    def __init__(
        self, url: URL, token: str, follow: timedelta, compliance: bool, clock: Clock
    ) -> None:
        self.follow = follow
        self._web, self._clock = Web(url, clock, token, _PACE_SECONDS), clock
        self._compliance = compliance
        self._reached: float | None = None  # how far the stream has delivered
        self._gap: tuple[float, float] | None = None  # what it missed before that
        self._gap_opened = asyncio.Event()

    async def read(self, relay: Relay, cursor: str | None) -> None:
        with suppress(ValueError):  # another platform's feed had this name
            self._reached = float(cursor) if cursor else None
        queries = x_rules.queries(relay.watch)
        paths = ("2/tweets/compliance/stream", "2/users/compliance/stream")
        async with self._web as web:
            await x_rules.install(web, queries, tag=f"rumorwatch {relay.feed}")
            await together(
                web.keep_open(partial(self._listen, relay)),
                self._fill_gaps(relay, queries),
                replies.follow(
                    relay,
                    self.follow,
                    partial(self._ask_for_replies, relay),
                    at_once=_THREADS_AT_ONCE,
                    usable=str.isdecimal,
                ),
                *(
                    web.keep_open(partial(self._listen_for_deletions, relay, path, partition))
                    for path in (paths if self._compliance else ())
                    for partition in _PARTITIONS
                ),
            )

    @property
    def _cursor(self) -> str:
        return str(self._gap[0] if self._gap else self._reached)

    async def _listen(self, relay: Relay) -> None:
        async with self._web.lines(self._web.url / "2/tweets/search/stream", _FIELDS) as lines:
            log.info("connected to %s", self._web.url.host)
            now = self._clock.now()
            if self._reached is not None:
                self._gap = self._gap[0] if self._gap else self._reached, now
                self._gap_opened.set()
            self._reached = reached = now
            await relay.put(None, self._cursor)
            async for line in lines:
                if line:
                    # By the post's own time: it may have sat in the socket while Kafka was down.
                    self._reached = reached = max(reached, min(_time(line), self._clock.now()))
                    await relay.put(line, self._cursor)

    async def _listen_for_deletions(self, relay: Relay, path: str, partition: int) -> None:
        query = {"partition": partition, "backfill_minutes": 5}
        async with self._web.lines(self._web.url / path, query) as lines:
            async for line in lines:
                if line:
                    await relay.put(line)

    async def _fill_gaps(self, relay: Relay, queries: list[str]) -> NoReturn:
        """Beside the stream, which X would close if it were left unread."""
        while True:
            await self._gap_opened.wait()
            self._gap_opened.clear()
            if (gap := self._gap) is None:
                continue
            start, end = gap
            await self._clock.sleep(max(0, end + _SEARCH_LAG - self._clock.now()))
            if start < self._clock.now() - _SEARCHABLE:
                log.warning("X can be searched for only seven days back: older posts are missed")
            # A search gives the newest first, and a repost passes only after its source.
            for kind in (x_rules.NO_REPOSTS, x_rules.ONLY_REPOSTS):
                for query in queries:
                    await self._search(relay, query + kind, start - _OVERLAP)
            self._gap = (end, self._gap[1]) if self._gap and self._gap != gap else None
            await relay.put(None, self._cursor)

    async def _ask_for_replies(self, relay: Relay, ids: list[str], since: float | None) -> None:
        """The stream has only those that happen to match a rule."""
        terms = [f"conversation_id:{id_}" for id_ in ids]
        for query in x_rules.any_of(terms, x_rules.MAX_QUERY):
            await self._search(relay, query, since and since - _SEARCH_LAG - _OVERLAP)

    async def _search(self, relay: Relay, query: str, since: float | None) -> None:
        asked: dict[str, str | int] = {**_FIELDS, "query": query, "max_results": 100}
        if since and since > self._clock.now() - _SEARCHABLE:  # or else X goes as far as it can
            asked["start_time"] = f"{datetime.fromtimestamp(since, UTC):%Y-%m-%dT%H:%M:%SZ}"
        while True:
            page = await self._web.page("2/tweets/search/recent", asked, _Page)
            for line in _as_lines(page):
                await relay.put(line)
            if not page.meta.next_token:
                return
            asked["next_token"] = page.meta.next_token


def _as_lines(page: _Page) -> Iterator[bytes]:
    """One post each, as the stream sends them, so that each passes or fails alone."""
    users = {_parsed(user, _Head).id: user for user in (page.includes or _Includes()).users}
    for post in reversed(page.data):
        author = users.get(_parsed(post, _Head).author_id)
        yield json.encode({"data": post, "includes": {"users": [author] if author else []}})


def _time(line: bytes) -> float:
    with suppress(Unreadable):
        if (post := _parsed(line, _Line).data) and (moment := optional_time(post.created_at)):
            return moment.timestamp()
    return 0


def _parsed(payload: bytes | Raw, kind: type[Any]) -> Any:
    """Blank if it cannot be read. It is sent all the same, and the worker says why."""
    try:
        return json.decode(payload, type=kind)
    except (DecodeError, UnicodeDecodeError, RecursionError):
        return kind()
