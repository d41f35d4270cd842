"""Bluesky's authors. No post waits for one: it is sent again when its author's profile comes."""

import asyncio
import logging
from collections.abc import Collection
from itertools import islice
from typing import NoReturn

from cachetools import TTLCache
from msgspec import Struct, json

from posts.bluesky import Profile
from posts.errors import RumorwatchError, Unreadable
from posts.fields import optional_time
from posts.post import Post
from streams.ingest.backoff import Trouble
from streams.ingest.gate import is_source
from streams.ingest.relay import Relay, Sent
from streams.ingest.web import Refused, Web

PACE_SECONDS = 0.25
PER_CALL = 25
MAX_WAITING = 10_000
_MAX_CACHED, _FRESH_SECONDS = 50_000, 3_600
_ATTEMPTS = 3

log = logging.getLogger(__name__)


class _Page(Struct):
    profiles: list[Profile]


class Profiles:
    def __init__(self, web: Web) -> None:
        self._web = web
        # `None` marks an account of which the service knows nothing.
        self._cache = TTLCache[str, bytes | None](_MAX_CACHED, _FRESH_SECONDS, web.clock.now)
        self._waiting: dict[str, list[bytes]] = {}
        self._room = MAX_WAITING
        self._wanted = asyncio.Event()

    async def resolve(self, accounts: Collection[str]) -> set[str]:
        """The DIDs of those that are handles, since an event names its author only by DID."""
        handles = sorted(name for name in accounts if not name.startswith("did:"))
        found = {}
        for start in range(0, len(handles), PER_CALL):
            for profile in await self._look_up(handles[start : start + PER_CALL]):
                if profile.did and profile.handle:
                    found[profile.handle.lower()] = profile.did.lower()
        if unknown := [handle for handle in handles if handle not in found]:
            raise RumorwatchError(f"Bluesky has no account {', '.join(unknown)}")
        return set(found.values())

    def attached(self, payload: bytes, did: str) -> bytes:
        """The event, with its author's profile if that is at hand."""
        if profile := self._cache.get(did):
            return b'%b,"profile":%b}' % (payload.rstrip()[:-1], profile)
        return payload

    def want(self, message: Sent) -> None:
        post = message.events[0] if message.events else None
        if not (isinstance(post, Post) and is_source(post) and post.author and post.author.id):
            return
        if post.author.description is None and self._room:  # a profile always gives a description
            self._waiting.setdefault(post.author.id, []).append(message.payload)
            self._room -= 1
            self._wanted.set()

    async def supply(self, relay: Relay) -> NoReturn:
        while True:
            await self._wanted.wait()
            dids = list(islice(self._waiting, PER_CALL))
            if missing := [did for did in dids if did not in self._cache]:
                await self._fill(missing)
            for did in dids:
                for payload in self._waiting.pop(did):
                    self._room += 1
                    if self._cache.get(did):
                        await relay.put(self.attached(payload, did))
            if not self._waiting:
                self._wanted.clear()

    async def _fill(self, dids: list[str]) -> None:
        try:
            found = {it.did: _encoded(it) for it in await self._look_up(dids, _ATTEMPTS)}
        except (Trouble, Refused) as error:
            log.warning("%d authors stay unknown: %s", len(dids), error)
        else:
            self._cache.update({did: found.get(did) for did in dids})

    async def _look_up(self, actors: list[str], attempts: int | None = None) -> list[Profile]:
        path = "xrpc/app.bsky.actor.getProfiles"
        return (await self._web.page(path, {"actors": actors}, _Page, attempts=attempts)).profiles


def _encoded(profile: Profile) -> bytes:
    """A date that cannot be read would get every post that carries it rejected."""
    try:
        optional_time(profile.created_at)
    except Unreadable:
        profile.created_at = None
    return json.encode(profile)
