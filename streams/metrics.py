"""A worker's health and its Prometheus metrics."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress

import prometheus_client as prometheus
from aiohttp import web

from models.verdict import Verdict
from posts.errors import RumorwatchError
from posts.post import Skip
from streams import topics
from streams.cluster import Cluster
from streams.intake import Fate
from streams.judge import Judge
from streams.message import Message, Outlet, Rejection

STUCK_SECONDS = 300
_MAX_REASONS = 50
_PARTICULARS = re.compile(r""":.*|'.*'|".*"|\S*\d\S*""", re.DOTALL)
_LATENCY_BUCKETS = (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60, 600)


class Metrics:
    """It stands between the step and its outlet, to count what is published."""

    def __init__(self, cluster: Cluster, outlet: Outlet) -> None:
        self._cluster, self._outlet = cluster, outlet
        self._reasons: set[str] = set()
        self._registry = prometheus.CollectorRegistry()
        prometheus.ProcessCollector(registry=self._registry)
        self._messages = self._counter("messages", "Read, by fate", "topic", "outcome", "reason")
        self._verdicts = self._counter("verdicts", "Revisions published", "label", "cause")
        self._firsts = self._counter("first_verdicts", "New conversations", "label")
        self._lag = self._gauge("lag_messages", "Not yet finished by the whole group", "topic")
        self._model = self._gauge("model_info", "The model in use", "version")
        self._labels = self._gauge("labels_version", "How far the labels have been applied")
        self._outage = self._gauge("outage", "1 while it waits for Kafka or Postgres")
        self._latency = prometheus.Histogram(
            "rumorwatch_latency_seconds",
            "From the timestamp of a batch's oldest message until its verdicts are published",
            buckets=_LATENCY_BUCKETS,
            registry=self._registry,
        )
        self.waiting: set[str] = set()  # the jobs that an outage holds up
        self._heard_at = time.monotonic()

    def publish(self, verdicts: Mapping[str, Verdict | None]) -> None:
        self._outlet.publish(verdicts)
        sent = [verdict for verdict in verdicts.values() if verdict]
        for key, count in Counter((it.label, it.cause) for it in sent).items():
            self._verdicts.labels(*key).inc(count)
        for label, count in Counter(it.label for it in sent if not it.previous_label).items():
            self._firsts.labels(label).inc(count)

    def reject(self, rejections: Sequence[Rejection]) -> None:
        self._outlet.reject(rejections)

    def count(self, batch: Sequence[Message], fates: Sequence[Fate]) -> None:
        outcomes = Counter((m.topic, *self._outcome(f)) for m, f in zip(batch, fates, strict=True))
        for key, count in outcomes.items():
            self._messages.labels(*key).inc(count)
        self._latency.observe(max(0, time.time() - min(message.timestamp for message in batch)))

    def report(self, job: str, *, held_up: bool) -> None:
        """The worker calls it after each try at the step, whatever came of it."""
        self.waiting = self.waiting | {job} if held_up else self.waiting - {job}
        self._heard_at = time.monotonic()
        self._outage.set(bool(self.waiting))

    @asynccontextmanager
    async def served(self, host: str, port: int, judge: Judge) -> AsyncIterator[None]:
        async def scrape(_: web.Request) -> web.Response:
            await self._refresh(judge)
            page = prometheus.generate_latest(self._registry)
            return web.Response(body=page, headers={"Content-Type": prometheus.CONTENT_TYPE_LATEST})

        async def health(request: web.Request) -> web.Response:
            if time.monotonic() > self._heard_at + STUCK_SECONDS:
                return web.Response(status=503, text="the batch step is stuck\n")
            if self.waiting and request.path == "/ready":
                return web.Response(status=503, text="waiting for Kafka or Postgres\n")
            return web.Response(text="ok\n")

        app = web.Application()
        app.add_routes([web.get("/metrics", scrape), web.get("/{_:health|ready}", health)])
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        try:
            await web.TCPSite(runner, host, port).start()
            yield
        finally:
            await runner.cleanup()

    async def _refresh(self, judge: Judge) -> None:
        lag = {}
        with suppress(RumorwatchError):  # with Kafka away, the lag is unknown
            lag = await asyncio.to_thread(topics.lag, self._cluster)
        self._lag.clear()
        for topic, behind in lag.items():
            self._lag.labels(topic).set(behind)
        self._model.clear()
        self._model.labels(judge.model.version).set(1)
        self._labels.set(judge.learner.version)

    def _outcome(self, fate: Fate) -> tuple[str, str]:
        if fate is None:
            return "applied", ""
        if isinstance(fate, Skip):
            return "skipped", self._bounded(fate.reason)
        # A reason may quote the message. A metric must not, nor may it have a series for each.
        return "rejected", self._bounded(" ".join(_PARTICULARS.sub("", str(fate)).split()))

    def _bounded(self, reason: str) -> str:
        if len(self._reasons) < _MAX_REASONS:
            self._reasons.add(reason)
        return reason if reason in self._reasons else "other"

    def _counter(self, name: str, about: str, *labels: str) -> prometheus.Counter:
        return prometheus.Counter(name, about, labels, "rumorwatch", registry=self._registry)

    def _gauge(self, name: str, about: str, *labels: str) -> prometheus.Gauge:
        return prometheus.Gauge(name, about, labels, "rumorwatch", registry=self._registry)
