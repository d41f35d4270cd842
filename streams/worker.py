"""The Faust application: one agent for posts, one for labels, and a timer for rescoring."""

import asyncio
import ctypes
import gc
import logging
import signal
from collections.abc import AsyncIterable, Callable, Coroutine, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any, TypeVar

import faust
from faust.app.base import BootStrategy
from mode import ServiceT

from posts.errors import Outage
from streams.cluster import Cluster
from streams.feed import Feed
from streams.intake import Fate
from streams.message import Message
from streams.metrics import Metrics
from streams.step import Step

Result = TypeVar("Result")
TEND_EVERY_SECONDS = 0.25
RETRY_SECONDS = 1
_M_ARENA_MAX = -8  # from malloc.h

log = logging.getLogger(__name__)


class _AgentsOnly(BootStrategy):
    """No web server, no tables, and no Kafka client of Faust's own."""

    def producer_only(self) -> Iterable[ServiceT]:
        return self.agents()


class _App(faust.App):
    BootStrategy = _AgentsOnly
    logger = logging.getLogger("faust")
    producer_only = True  # Faust's name for an app that waits for no table to recover

    async def on_first_start(self) -> None:
        """Faust would make folders for tables here. The state is in Postgres."""


class _Stopping(Exception):
    pass


def run(
    cluster: Cluster,
    step: Step,
    metrics: Metrics,
    batch_size: int,
    listen: tuple[str, int] | None = None,
) -> None:
    """Returns on SIGTERM or SIGINT. If it raises, the batch in hand was not marked as read."""
    # A batch makes many objects and few cycles. By default, looking for those is a large cost.
    gc.freeze()
    gc.set_threshold(50_000)
    with suppress(AttributeError):  # glibc gives each thread a heap, with free space of its own
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
    asyncio.run(_Worker(step, metrics).serve(cluster, batch_size, listen))
    log.info("stopped")


class _Worker:
    def __init__(self, step: Step, metrics: Metrics) -> None:
        self._step, self._metrics = step, metrics
        # One thread runs the step, so that heartbeats go on while a batch is scored.
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._stopping = asyncio.Event()
        self._failure: Exception | None = None

    async def serve(
        self, cluster: Cluster, batch_size: int, listen: tuple[str, int] | None
    ) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._stopping.set)
        brokers = [f"kafka://{server}" for server in cluster.servers]
        app = _App(cluster.posts_group, broker=brokers, web_enabled=False)
        async with (
            self._metrics.served(*listen, self._step.judge) if listen else nullcontext(),
            Feed(cluster, cluster.posts_group, cluster.inputs, batch_size, wait_ms=20) as posts,
            Feed(
                cluster, cluster.labels_group, [cluster.labels], batch_size, wait_ms=500
            ) as labels,
        ):
            feeders = (
                self._agent(app, "posts", posts, self._step.take_posts),
                self._agent(app, "labels", labels, self._step.take_labels),
            )
            await app.start()
            app.flow_control.resume()
            await asyncio.gather(*map(self._until_stopped, (*feeders, self._tend)))
            await app.stop()
        if self._failure:
            raise self._failure

    def _agent(
        self, app: faust.App, name: str, feed: Feed, take: Callable[[Sequence[Message]], list[Fate]]
    ) -> Callable[[], Coroutine[Any, Any, None]]:
        """Adds an agent. Returns the function that feeds it one batch and commits its offsets."""
        channel: Any = app.channel()

        @app.agent(channel, name=name)
        async def agent(batches: AsyncIterable[tuple[list[Message], asyncio.Future[None]]]) -> None:
            async for batch, done in batches:
                try:
                    self._metrics.count(batch, await self._patiently(name, partial(take, batch)))
                    done.set_result(None)
                except Exception as error:  # or Faust would restart the agent past this batch
                    done.set_exception(error)

        async def feed_one() -> None:
            if batch := await feed.next_batch():
                done = asyncio.get_running_loop().create_future()
                await channel.put((batch, done))
                await done
            await feed.commit()

        return feed_one

    async def _tend(self) -> None:
        if not await self._patiently("rescoring", self._step.tend):
            await self._pause(TEND_EVERY_SECONDS)

    async def _until_stopped(self, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        try:
            with suppress(_Stopping):
                while not self._stopping.is_set():
                    await work()
        except Exception as error:
            self._failure = self._failure or error
            self._stopping.set()

    async def _patiently(self, job: str, work: Callable[[], Result]) -> Result:
        """Runs the step, waiting out any outage of Kafka or Postgres."""
        while not self._stopping.is_set():
            try:
                result = await asyncio.get_running_loop().run_in_executor(self._thread, work)
            except Outage as outage:
                if not self._metrics.waiting:
                    log.warning("%s; trying again until it is back", outage)
                self._metrics.report(job, held_up=True)
                await self._pause(RETRY_SECONDS)
            else:
                if self._metrics.waiting == {job}:
                    log.info("the outage is over")
                self._metrics.report(job, held_up=False)
                return result
        raise _Stopping

    async def _pause(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._stopping.wait(), seconds)
