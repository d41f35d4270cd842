"""Running one system over one backlog, and counting what it costs."""

import time
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from uuid import uuid4

import psutil
from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import OffsetSpec
from tqdm import tqdm

from benchmarks.inputs import Messages
from posts.label import Label
from rumorwatch.local import Kafka, Postgres
from streams import topics
from streams.cluster import Cluster
from streams.direct import DirectInlet
from streams.producer import Producer
from streams.step import Step
from tests.harness import PARTITIONS, Stream

Labelled = Sequence[tuple[str, bytes, bool]]


@dataclass
class Run:
    events: int
    wall_seconds: float
    cpu_seconds: dict[str, float]  # for "worker", "postgres" and "broker"
    revisions: int
    rss_mb: list[float]  # of one worker, sampled as it ran
    disk_bytes: int

    @property
    def per_cpu_second(self) -> float:
        return self.events / sum(self.cpu_seconds.values())

    @property
    def per_second(self) -> float:
        return self.events / self.wall_seconds


@dataclass
class Bench:
    postgres: Postgres
    kafka: Kafka
    admin: KafkaAdminClient
    folder: Path

    def backlog(self, messages: Messages) -> str:
        """A new topic that holds the messages."""
        topics.create(cluster := Cluster(self.kafka.address, uuid4().hex), PARTITIONS)
        with Producer(cluster) as producer:
            for key, payload in tqdm(messages, "Filling a topic", leave=False, disable=None):
                producer.post(payload, key, key)
        return cluster.posts

    @contextmanager
    def stream(self, labelled: Labelled = ()) -> Iterator[Stream]:
        """Fresh tables and output topics, with these posts already stored and labelled."""
        with Stream(self.postgres, self.kafka, Path(mkdtemp(dir=self.folder))) as stream:
            stream.env["PYTHONPATH"] = str(Path(__file__).parents[1])
            if labelled:
                inlet = DirectInlet(Step(stream.database, stream.inlet))
                for key, payload, is_rumor in labelled:
                    inlet.post(payload)
                    label = "rumor" if is_rumor else "non-rumor"
                    inlet.label(Label(key, label, "bench", datetime.now(UTC)))
                inlet.flush()
            yield stream
        stream.sql(f"DROP SCHEMA {stream.name} CASCADE")
        stream.database.close()

    def drain(self, stream: Stream, topic: str, program: Sequence[str], workers: int = 1) -> Run:
        """From when the first process is loaded until the last message's offset is committed."""
        stream.env["RUMORWATCH_INPUT_TOPICS"] = topic
        events, published, disk = (
            self._size(topic),
            self._size(stream.cluster.verdicts),
            _disk(stream),
        )
        started = [psutil.Process(stream.start(program).pid) for _ in range(workers)]
        while "serving" not in stream.log.read_text():
            stream.check_workers()
            time.sleep(0.01)
        began, before, rss = time.monotonic(), _cpu_seconds(), []
        while self._committed(stream.name, topic) < events:
            stream.check_workers()
            rss.append(started[0].memory_info().rss / 1e6)
            time.sleep(0.1)
        return Run(
            events,
            time.monotonic() - began,
            {name: seconds - before[name] for name, seconds in _cpu_seconds().items()},
            self._size(stream.cluster.verdicts) - published,
            rss,
            _disk(stream) - disk,
        )

    def _size(self, topic: str) -> int:
        latest = {TopicPartition(topic, n): OffsetSpec.LATEST for n in range(PARTITIONS)}
        return sum(it.offset for it in self.admin.list_partition_offsets(latest).values())

    def _committed(self, group: str, topic: str) -> int:
        offsets = self.admin.list_group_offsets(group)[group]
        return sum(it.offset for part, it in offsets.items() if part.topic == topic)


@contextmanager
def services() -> Iterator[Bench]:
    with (
        TemporaryDirectory() as folder,
        Postgres(folder) as postgres,
        Kafka(folder) as kafka,
        closing(KafkaAdminClient(bootstrap_servers=kafka.address)) as admin,
    ):
        yield Bench(postgres, kafka, admin, Path(folder))


def _cpu_seconds() -> dict[str, float]:
    totals = dict.fromkeys(("worker", "postgres", "broker"), 0.0)
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # its time then counts as its parent's children's
            name = {"postgres": "postgres", "java": "broker"}.get(process.name(), "worker")
            totals[name] += sum(process.cpu_times()[:4])
    return totals


def _disk(stream: Stream) -> int:
    tables = "pg_class WHERE relkind = 'r' AND relnamespace = current_schema()::regnamespace"
    return int(stream.sql(f"SELECT sum(pg_total_relation_size(oid)) FROM {tables}")[0][0])
