"""Local stand-ins for the platforms, which fail on cue.

A stream's `script` says what happens to each connection in turn: an HTTP status refuses it, and
`(count, "drop")` or `(count, "stall")` ends it after that many messages. Later ones are healthy.
"""

import asyncio
import json
import re
from datetime import UTC, datetime
from itertools import count

from aiohttp import web

from posts.bluesky import decode_frame
from streams.ingest.bluesky import V1, V2
from tests import platforms
from tests.platforms import encoded

TOKEN = "fictional-token-4711"


class Server:
    needs_token = True

    def __init__(self, clock, script=()):
        self.clock, self.script = clock, list(script)
        self.refusals = {}  # for a part of a path, the statuses that its next requests get
        self.requests = []
        self.listeners = []

    async def start(self):
        app = web.Application(middlewares=[self._guard])
        app.add_routes(self.routes())
        self._runner = web.AppRunner(app, shutdown_timeout=0.01, handler_cancellation=True)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"

    async def stop(self):
        await self._runner.cleanup()

    def asked(self, part):
        return [query for path, query in self.requests if part in path]

    @web.middleware
    async def _guard(self, request, handler):
        self.requests.append((request.path, request.query))
        given = request.headers.get("Authorization")
        if self.needs_token and given != f"Bearer {TOKEN}":
            return web.json_response({"error": f"{given} is invalid"}, status=401)
        for part, statuses in self.refusals.items():
            if part in request.path and statuses:
                return self.refusal(statuses.pop(0))
        if self.is_stream(request.path) and self.script and isinstance(self.script[0], int):
            return self.refusal(self.script.pop(0))
        return await handler(request)

    def refusal(self, status):
        headers = self.limit_headers(self.clock.now() + 200) if status == 429 else {}
        return web.json_response({"error": "not now"}, status=status, headers=headers)

    async def play(self, request, messages, send):
        """`messages` is a list that may grow. `send(None)` is a heartbeat."""
        limit, ending = self.script.pop(0) if self.script else (None, None)
        sent = 0
        while sent != limit:
            if sent < len(messages):
                await send(messages[sent])
                sent += 1
            else:
                await send(None)
                await asyncio.sleep(0.01)
        if ending == "drop":
            request.transport.close()
        await asyncio.Event().wait()

    async def listen(self, request, heartbeat, inbox=None):
        """A stream with no memory: it has only what is published while it is open."""
        inbox = [] if inbox is None else inbox
        response = web.StreamResponse()
        self.listeners.append(inbox)
        try:
            await response.prepare(request)
            await self.play(request, inbox, lambda line: response.write(line or heartbeat))
        finally:
            self.listeners = [it for it in self.listeners if it is not inbox]

    def broadcast(self, line):
        for inbox in self.listeners:
            inbox.append(line)


class Jetstream(Server):
    needs_token = False

    def __init__(self, clock, script=()):
        super().__init__(clock, script)
        self.events, self.floor = [], 0
        self.profiles_hang, self.profile = False, {"followersCount": 640}

    def routes(self):
        lookup = web.get("/xrpc/app.bsky.actor.getProfiles", self._profiles)
        return [web.get(V1, self._subscribe), web.get(V2, self._subscribe), lookup]

    def is_stream(self, path):
        return path in (V1, V2)

    def limit_headers(self, until):
        return {"RateLimit-Reset": str(int(until))}

    def publish(self, *events):
        for event in events:
            if "payload" in event:
                event["payload"]["seq"] = len(self.events) + 1
            self.events.append(event)
            self.broadcast(event)

    async def _subscribe(self, request):
        wanted = "wantedCollections" if request.path == V1 else "collections"
        cursor = int(request.query.get("cursor", 0))
        if wanted not in request.query or 0 < cursor < self.floor:
            return self.refusal(400)

        def position(seq, event):
            if cursor < 1e15:
                return seq
            return round(decode_frame(encoded(event)).event.seen_at.timestamp() * 1e6)

        async def send(event):
            await (socket.send_str(json.dumps(event)) if event else socket.ping())

        inbox = [it for seq, it in enumerate(self.events, 1) if position(seq, it) >= cursor]
        self.listeners.append(inbox)
        socket = web.WebSocketResponse(protocols=["xrpc.v1.json"] * (request.path == V2))
        await socket.prepare(request)
        # Pongs are read, as closing a socket with unread bytes would discard what was sent.
        await asyncio.gather(self.play(request, inbox, send), socket.receive())
        return socket

    async def _profiles(self, request):
        while self.profiles_hang:
            await asyncio.sleep(0.01)
        actors = request.query.getall("actors")
        if len(actors) > 25:
            return self.refusal(400)
        names = [match[0] for actor in actors if (match := re.search(r"quill\d+", actor))]
        profiles = [
            {"did": f"did:plc:{name}", "handle": f"{name}.example", **self.profile}
            for name in names
        ]
        return web.json_response({"profiles": profiles})


class Mastodon(Server):
    def __init__(self, clock, script=()):
        super().__init__(clock, script)
        self.statuses = []
        self.streaming_url = None

    def routes(self):
        return [
            web.get("/api/v2/instance", self._instance),
            web.get("/api/v1/streaming/{name:.*}", self._stream),
            web.get("/api/v1/timelines/{name:.*}", self._timeline),
            web.get("/api/v1/statuses/{id}/context", self._context),
        ]

    def is_stream(self, path):
        return "streaming" in path

    def limit_headers(self, until):
        return {"X-RateLimit-Reset": datetime.fromtimestamp(until, UTC).isoformat()}

    def publish(self, *messages):
        for message in messages:
            event, payload = message["event"], message["payload"]
            if event == "update":
                self.statuses.append(payload)
            if event != "update" or not payload["in_reply_to_id"]:
                data = payload.encode() if event == "delete" else encoded(payload)
                self.broadcast(b"event: %b\ndata: %b\n\n" % (event.encode(), data))

    async def _instance(self, request):
        streaming = (self.streaming_url or self.url).replace("http", "ws")
        return web.json_response({"configuration": {"urls": {"streaming": streaming}}})

    async def _stream(self, request):
        await self.listen(request, b":thump\n")

    async def _timeline(self, request):
        after, limit = int(request.query.get("min_id", 0)), min(int(request.query["limit"]), 40)
        listed = [it for it in self.statuses if not it["in_reply_to_id"] and int(it["id"]) > after]
        page = listed[:limit] if "min_id" in request.query else listed[-limit:]
        return web.json_response(page[::-1])

    async def _context(self, request):
        below, descendants = {request.match_info["id"]}, []
        for status in self.statuses:
            if status["in_reply_to_id"] in below:
                below.add(status["id"])
                descendants.append(status)
        return web.json_response({"ancestors": [], "descendants": descendants})


class X(Server):
    INDEXED_AFTER = 30

    def __init__(self, clock, script=()):
        super().__init__(clock, script)
        self.tweets, self.notices, self.rules = [], [], []
        self._rule_ids = count(1)

    def routes(self):
        return [
            web.route("*", "/2/tweets/search/stream/rules", self._rules),
            web.get("/2/tweets/search/stream", self._stream),
            web.get("/2/tweets/search/recent", self._search),
            web.get("/2/{what}/compliance/stream", self._compliance),
        ]

    def is_stream(self, path):
        return path.endswith("search/stream")

    def limit_headers(self, until):
        return {"x-rate-limit-reset": str(int(until))}

    def publish(self, *messages):
        for message in messages:
            tweet = message["data"]
            if "id" not in tweet:
                self.notices.append(encoded(message) + b"\r\n")
                continue
            tweet["created_at"] = datetime.fromtimestamp(self.clock.now(), UTC).isoformat()
            self.tweets.append(tweet)
            if any(_matches(rule["value"], tweet) for rule in self.rules):
                self.broadcast(encoded(message) + b"\r\n")

    async def _rules(self, request):
        change = await request.json() if request.method == "POST" else {}
        if any("lang:xx" in rule["value"] for rule in change.get("add", ())):
            return web.json_response({"errors": [{"title": "UnprocessableEntity"}]})
        doomed = change.get("delete", {}).get("ids", ())
        self.rules = [rule for rule in self.rules if rule["id"] not in doomed]
        self.rules += [rule | {"id": str(next(self._rule_ids))} for rule in change.get("add", ())]
        return web.json_response({"data": self.rules} if self.rules else {})

    async def _stream(self, request):
        await self.listen(request, b"\r\n")

    async def _compliance(self, request):
        response, sent = web.StreamResponse(), 0
        await response.prepare(request)
        ours = request.query["partition"] == "3"
        while True:
            fresh, sent = self.notices[sent:], len(self.notices)
            await response.write(b"".join(fresh * ours) + b"\r\n")
            await asyncio.sleep(0.05)

    async def _search(self, request):
        query, now = request.query, self.clock.now()
        start = _seconds(query["start_time"]) if "start_time" in query else now - 7 * 86_400
        if len(query["query"]) > 512 or start < now - 7 * 86_400:
            return self.refusal(400)
        found = [
            (number, tweet)
            for number, tweet in enumerate(self.tweets[: int(query.get("next_token", 10**9))])
            if start <= _seconds(tweet["created_at"]) <= now - self.INDEXED_AFTER
            and _matches(query["query"], tweet)
        ][::-1]
        page = [tweet for _, tweet in found[:10]]
        meta = {"next_token": str(found[9][0])} if found[10:] else {}
        users = [platforms.X().user(int(tweet["author_id"]) - 9_000) for tweet in page]
        body = {"data": page, "includes": {"users": users}} if page else {}
        return web.json_response(body | {"meta": meta})


def _seconds(text):
    return datetime.fromisoformat(text).timestamp()


def _matches(query, tweet):
    kinds = {reference["type"] for reference in tweet.get("referenced_tweets", ())}
    barred = {
        " -is:reply": "replied_to" in kinds,
        " -is:retweet": "retweeted" in kinds,
        " is:retweet": "retweeted" not in kinds,
    }
    phrases = re.findall(r'"(.*?)"', query)
    return not any(operator in query for operator, applies in barred.items() if applies) and (
        any(phrase.lower() in tweet["text"].lower() for phrase in phrases)
        or f"conversation_id:{tweet['conversation_id']}" in query
    )
