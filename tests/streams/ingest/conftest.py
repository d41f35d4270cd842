"""Connectors that run in this process, between a local server and real Kafka and Postgres."""

import asyncio
import threading
import time
import uuid
from contextlib import ExitStack, contextmanager

import pytest

from posts.decode import decode
from posts.threads import Threads
from store import feeds
from streams.ingest.clock import Clock
from streams.ingest.connector import serve
from streams.ingest.relay import Relay
from streams.producer import Producer
from tests.harness import Stream, eventually


class FastClock(Clock):
    SPEED = 1_000
    silence = 0.5

    def __init__(self):
        self._began = time.time()
        self.sleeps = []

    def now(self):
        return self._began + (time.time() - self._began) * self.SPEED

    async def sleep(self, seconds):
        self.sleeps.append(seconds)
        await asyncio.sleep(seconds / self.SPEED)


class Tap(Producer):
    """The real producer, which also keeps what Kafka has confirmed."""

    def __init__(self, cluster):
        super().__init__(cluster)
        self.confirmed, self._unconfirmed = [], []

    def post(self, payload, key):
        super().post(payload, key)
        self._unconfirmed.append(payload)

    def flush(self):
        batch, self._unconfirmed = self._unconfirmed, []
        super().flush()
        self.confirmed += batch


class Rig:
    def __init__(self, stream, producer, loop, stack):
        self.stream, self.producer, self.clock = stream, producer, FastClock()
        self.feed = uuid.uuid4().hex
        self._loop, self._stack = loop, stack

    def host(self, kind, script=()):
        server = kind(self.clock, script)
        self._start(server.start()).result()
        self._stack.callback(lambda: self._start(server.stop()).result())
        return server

    def publish(self, server, *messages):
        async def publish():
            server.publish(*messages)

        self._start(publish()).result()

    @contextmanager
    def running(self, connector, watch, **options):
        self.relay = Relay(self.feed, watch, self.stream.database, self.producer, self.clock)
        stopping = asyncio.Event()
        self._serving = self._start(serve(connector, self.relay, stopping, **options))
        try:
            yield
        finally:
            self._loop.call_soon_threadsafe(stopping.set)
            self._serving.result()

    def until(self, condition):
        """Fails at once, with the connector's own error, if that has ended."""
        eventually(lambda: condition() or (self._serving.done() and not self._serving.result()), 90)
        assert condition()

    def windows(self):
        threads = Threads()
        for payload in list(self.producer.confirmed):
            threads.add(decode(payload))
        return {window.id: window for window in threads.windows()}

    def replies(self):
        return {id_: len(window.replies) for id_, window in self.windows().items()}

    def cursor(self):
        with self.stream.database.transaction() as connection:
            return feeds.cursor(connection, self.feed)

    def _start(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self._loop)


@pytest.fixture(scope="package")
def shared_stream(postgres, kafka, tmp_path_factory):
    with Stream(postgres, kafka, tmp_path_factory.mktemp("ingest")) as stream:
        yield stream


@pytest.fixture
def rig(shared_stream):
    loop = asyncio.new_event_loop()
    thread = threading.Thread(target=loop.run_forever, daemon=True)
    thread.start()
    with Tap(shared_stream.cluster) as producer, ExitStack() as stack:
        yield Rig(shared_stream, producer, loop, stack)
    loop.call_soon_threadsafe(loop.stop)
    thread.join()
    loop.close()
