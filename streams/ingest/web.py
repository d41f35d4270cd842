"""One service's HTTP and WebSocket connections: their pace, their silences and their failures."""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from http import HTTPStatus
from importlib.metadata import version
from typing import NoReturn, Self, TypeVar

import aiohttp
from aiohttp.http_exceptions import HttpProcessingError
from msgspec import DecodeError, json
from yarl import URL

from posts.errors import RumorwatchError, Unreadable
from posts.fields import optional_time
from posts.payload import repaired
from streams.ingest.backoff import Backoff, Trouble
from streams.ingest.clock import Clock

Result = TypeVar("Result")
Query = Mapping[str, str | int | Sequence[str]]

MAX_FRAME_BYTES = 4 * 2**20
MAX_PAGE_BYTES = 64 * 2**20
_SCHEMES = {"http": "http", "ws": "http", "https": "https", "wss": "https"}
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT)
_RESET_HEADERS = ("x-rate-limit-reset", "x-ratelimit-reset", "ratelimit-reset")
_STEADY_SECONDS = 10  # a connection that lasted this long was a success

log = logging.getLogger(__name__)


class Refused(RumorwatchError):
    """The service will say the same if it is asked again."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def address(text: str) -> URL:
    """It is never quoted back, in case it holds a secret."""
    with suppress(ValueError):
        url = URL(text if "://" in text else f"https://{text}")
        if url.scheme in _SCHEMES and url.host and not (url.user or url.password or url.query):
            return url.with_scheme(_SCHEMES[url.scheme])
    raise RumorwatchError("an address must look like https://HOST, with no password and no query")


class Web:
    """`pace` is the least time between two requests for a page."""

    def __init__(self, url: URL, clock: Clock, token: str | None = None, pace: float = 0) -> None:
        if token and not re.fullmatch(r"[!-~]+", token):
            raise RumorwatchError("the token holds a space or another character that no token has")
        self.url, self.clock = url, clock
        self._token, self._pace = token, pace
        self._turn, self._next_turn_at = asyncio.Lock(), 0.0
        self._headers(url)

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            headers={"User-Agent": f"rumorwatch/{version('rumorwatch')}"},
            timeout=aiohttp.ClientTimeout(),  # a stream has no end, so silence is timed instead
            cookie_jar=aiohttp.DummyCookieJar(),
            trust_env=not _is_local(self.url),  # for HTTPS_PROXY
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def keep_open(self, connect: Callable[[], Awaitable[None]]) -> NoReturn:
        """Connects again whenever the connection ends."""
        backoff = Backoff()
        while True:
            began = self.clock.now()
            try:
                await connect()
                trouble = Trouble("network", "it closed the connection")
            except Trouble as error:
                trouble = error
            if trouble.kind == "network" and self.clock.now() > began + _STEADY_SECONDS:
                backoff = Backoff()
            await self._wait(trouble, backoff)

    async def page(
        self,
        path: str,
        query: Query,
        kind: type[Result],
        body: object = None,
        attempts: int | None = None,
    ) -> Result:
        """Asks until it has an answer, unless `attempts` is set. With a `body`, it is a POST."""
        backoff, failures = Backoff(), 0
        while True:
            try:
                async with self._turn:  # held through a wait, so that a limit stops every caller
                    await self.clock.sleep(max(0, self._next_turn_at - self.clock.now()))
                    self._next_turn_at = self.clock.now() + self._pace
                return await self._page(self.url / path, query, kind, body)
            except Trouble as trouble:
                if trouble.kind == "limit":
                    async with self._turn:
                        await self._wait(trouble, backoff)
                else:
                    await self._wait(trouble, backoff)
                if (failures := failures + 1) == attempts:
                    raise

    @asynccontextmanager
    async def lines(self, url: URL, query: Query) -> AsyncIterator[AsyncIterator[bytes]]:
        """Each whole line of an endless response, blank ones too."""

        async def read() -> AsyncIterator[bytes]:
            while True:
                line = await self._heard(response.content.readline(max_line_length=MAX_FRAME_BYTES))
                if not line.endswith(b"\n"):
                    return
                yield line.strip()

        async with await self._open(url, query) as response:
            yield read()

    @asynccontextmanager
    async def frames(
        self, url: URL, query: Query, protocols: Sequence[str]
    ) -> AsyncIterator[AsyncIterator[bytes]]:
        """Each message of a WebSocket. Pings do not break a silence: a stuck server sends them."""

        async def read() -> AsyncIterator[bytes]:
            kinds = aiohttp.WSMsgType.TEXT, aiohttp.WSMsgType.BINARY
            while (message := await self._heard(socket.receive())).type in kinds:
                yield message.data

        connecting = self._session.ws_connect(
            url.with_query(query),
            protocols=protocols,
            timeout=aiohttp.ClientWSTimeout(ws_close=0.5),
            max_msg_size=MAX_FRAME_BYTES,
            decode_text=False,
        )
        async with await self._heard(connecting) as socket:
            yield read()

    async def _page(self, url: URL, query: Query, kind: type[Result], body: object) -> Result:
        async with await self._open(url, query, body) as response:
            page = bytearray()
            while chunk := await self._heard(response.content.readany()):
                page += chunk
                if len(page) > MAX_PAGE_BYTES:
                    raise Refused(
                        413, f"{url.host} sent more than {MAX_PAGE_BYTES:,} bytes at once"
                    )
        try:
            # Half a surrogate pair in one post would fail its whole page at every attempt.
            return json.decode(repaired(bytes(page)), type=kind)
        except (DecodeError, ValueError, RecursionError):
            raise Trouble("server", f"its answer to {url.path} is not what was expected") from None

    async def _open(self, url: URL, query: Query, body: object = None) -> aiohttp.ClientResponse:
        method, headers = "GET" if body is None else "POST", self._headers(url)
        response = await self._heard(
            self._session.request(method, url.with_query(query), json=body, headers=headers)
        )
        if response.status < HTTPStatus.MULTIPLE_CHOICES:
            return response
        async with response:
            said = b""
            if "json" in response.content_type:
                with suppress(Trouble):
                    said = await self._heard(response.content.readany())
        raise self._failure(url, response.status, response.headers, said.decode(errors="replace"))

    async def _heard(self, work: Awaitable[Result]) -> Result:
        with self._explained():
            async with asyncio.timeout(self.clock.silence):
                return await work

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except aiohttp.WSServerHandshakeError as error:
            raise self._failure(error.request_info.url, error.status, error.headers or {}) from None
        except TimeoutError:
            raise Trouble("network", "it has gone silent") from None
        except (aiohttp.ClientError, HttpProcessingError, OSError) as error:
            raise Trouble("network", self.quoted(str(error) or type(error).__name__)) from None

    def _failure(
        self, url: URL, status: int, headers: Mapping[str, str], said: str = ""
    ) -> Exception:
        cause = f"HTTP {status} {self.quoted(said)}".strip()
        if status == HTTPStatus.TOO_MANY_REQUESTS:
            return Trouble("limit", cause, self._asked_wait(headers, _RESET_HEADERS))
        if status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in _PASSING:
            return Trouble("server", cause, self._asked_wait(headers, ()))
        what = (
            "the token" if self._token and status in (401, 403) else f"the request for {url.path}"
        )
        return Refused(status, f"{url.host} refused {what}: {cause}")

    def _asked_wait(self, headers: Mapping[str, str], resets: Sequence[str]) -> float:
        if (seconds := headers.get("retry-after", ""))[:9].isdecimal():
            return int(seconds[:9])
        for value in filter(None, map(headers.get, resets)):
            with suppress(Unreadable):  # Mastodon writes a date, and the others Unix time
                moment = optional_time(float(value) if value.isdecimal() else value)
                return moment.timestamp() - self.clock.now() if moment else 0
        return 0

    async def _wait(self, trouble: Trouble, backoff: Backoff) -> None:
        seconds = backoff.after(trouble)
        log.warning("%s: %s; trying again in %g s", self.url.host, trouble, round(seconds, 2))
        await self.clock.sleep(seconds)

    def _headers(self, url: URL) -> dict[str, str]:
        if not self._token:
            return {}
        if url.scheme != "https" and not (_is_local(url) and _is_local(self.url)):
            raise RumorwatchError(f"a token is not sent to {url.host} without https")
        return {"Authorization": f"Bearer {self._token}"}

    def quoted(self, text: str) -> str:
        """A server's words, fit for a log. It may have echoed the token."""
        text = text.replace(self._token, "[token]") if self._token else text
        return "".join(filter(str.isprintable, " ".join(text.split())))[:300]


def _is_local(url: URL) -> bool:
    return url.host in ("localhost", "127.0.0.1", "::1")
