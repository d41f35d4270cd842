"""A deployment of rumorwatch on real services, driven as an operator would drive it."""

import json
import os
import subprocess
import sys
import time
import uuid
from contextlib import closing

import msgspec
import pytest
from kafka import KafkaConsumer, TopicPartition
from sqlalchemy import text
from typer.testing import CliRunner

from models.verdict import Verdict
from rumorwatch.cli import app
from store import outbox, registry, rescoring, schema, verdicts
from store.database import Database
from streams import topics
from streams.cluster import Cluster
from streams.direct import DirectInlet
from streams.producer import Producer
from streams.step import Step

PARTITIONS = 4
PROGRAM = [sys.executable, "-P", "-m", "rumorwatch"]


def run(*arguments, env=None):
    """Runs a command in this process, and returns what it printed."""
    result = CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def scored(dump, folder, *options):
    """What `rumorwatch score` says."""
    run("score", dump, "--out", folder / "scored.jsonl", *options)
    lines = (folder / "scored.jsonl").read_bytes()
    return {v.conversation_id: v for v in msgspec.json.Decoder(Verdict).decode_lines(lines)}


def write_lines(path, messages):
    path.write_text("".join(json.dumps(message) + "\n" for message in messages))
    return path


def assert_agree(stream, batch):
    assert stream.keys() == batch.keys()
    for id_, expected in batch.items():
        got = stream[id_]
        facts = ("replies", "text", "reviewer_label", "model_version")
        assert [getattr(got, name) for name in facts] == [getattr(expected, name) for name in facts]
        assert got.probability == pytest.approx(expected.probability, abs=0.001), id_


def eventually(condition, seconds=180):
    """The limit only stops a hung test. It is no measure of speed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


class Site:
    """One schema. Messages go straight to the batch step."""

    def __init__(self, postgres, folder):
        self.postgres, self.folder = postgres.start(), folder
        self.name = f"t{uuid.uuid4().hex[:12]}"
        self.database = Database(postgres.url, self.name)
        self.env = {"RUMORWATCH_DATABASE_URL": postgres.url, "RUMORWATCH_SCHEMA": self.name}
        self._inlet = None

    def __enter__(self):
        schema.upgrade(self.database)
        registry.seed(self.database)
        return self

    def __exit__(self, *_):
        self.database.close()

    @property
    def inlet(self):
        self._inlet = self._inlet or DirectInlet(Step(self.database))
        return self._inlet

    def run(self, *arguments):
        return run(*arguments, env=self.env)

    def send(self, *messages, **options):
        for message in messages:
            payload = json.dumps(message).encode() if isinstance(message, dict) else message
            self.inlet.post(payload, **options)
        self.inlet.flush()

    def sql(self, statement, **parameters):
        with self.database.transaction() as connection:
            result = connection.execute(text(statement), parameters)
            return [tuple(row) for row in result] if result.returns_rows else None

    def rows(self):
        with self.database.transaction() as connection:
            return {v.conversation_id: v for v in verdicts.latest(connection, None)}

    def status(self):
        return json.loads(self.run("status", "--json"))

    def mentions(self, words):
        """The tables in which the words stand anywhere."""
        tables = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
        search = "SELECT 1 FROM {} t WHERE strpos(t::text, :words) > 0"
        searched = [name for (name,) in tables if name != "models"]
        return [name for name in searched if self.sql(search.format(name), words=words)]


class Stream(Site):
    """One schema and one prefix of topics. Messages go through Kafka."""

    def __init__(self, postgres, kafka, folder):
        super().__init__(postgres, folder)
        self.kafka = kafka.start()
        self.workers = []
        self.log = folder / "workers.log"
        self.use_prefix(self.name)

    def use_prefix(self, prefix):
        self.replies_topic = f"{prefix}.replies"
        self.cluster = Cluster(self.kafka.address, prefix, extra_inputs=(self.replies_topic,))
        self.env |= {
            "RUMORWATCH_KAFKA": self.kafka.address,
            "RUMORWATCH_TOPIC_PREFIX": prefix,
            "RUMORWATCH_INPUT_TOPICS": self.replies_topic,
        }

    def __enter__(self):
        self.run("migrate", "--partitions", PARTITIONS)
        return self

    def __exit__(self, *_):
        for worker in self.workers:
            worker.kill()
            worker.wait()
        if self._inlet:
            self._inlet.__exit__(None)
        super().__exit__()

    @property
    def inlet(self):
        self._inlet = self._inlet or Producer(self.cluster)
        return self._inlet

    def start_worker(self, *options):
        return self.start([*PROGRAM, "worker", *map(str, options)])

    def start(self, command):
        with self.log.open("ab") as log:
            worker = subprocess.Popen(
                command,
                env=os.environ | self.env,
                cwd=self.folder,
                stdout=log,
                stderr=log,
            )
        self.workers.append(worker)
        return worker

    def kill(self, worker):
        worker.kill()
        worker.wait()
        self.workers.remove(worker)

    def stop(self, worker):
        worker.terminate()
        assert worker.wait(60) == 0, self.log.read_text()
        self.workers.remove(worker)

    def await_start(self):
        def started():
            return {it["pid"] for it in self.logged(group=self.cluster.labels_group)}

        self.until(lambda: {worker.pid for worker in self.workers} <= started())

    def await_rebalance(self):
        """Until all the workers share the partitions."""

        def shares():
            latest = {it["pid"]: it["partitions"] for it in self.logged(group=self.name)}
            return [latest.get(worker.pid, 0) for worker in self.workers]

        self.until(lambda: all(shares()) and sum(shares()) == 2 * PARTITIONS)

    def logged(self, **fields):
        """The workers' log entries that have those fields."""
        lines = self.log.read_text().splitlines(keepends=True)
        entries = [json.loads(line) for line in lines if line.endswith("}\n")]
        return [entry for entry in entries if fields.items() <= entry.items()]

    def drain(self):
        def drained():
            if sum(topics.lag(self.cluster).values()):
                return False
            with self.database.transaction() as connection:
                return rescoring.is_settled(connection) and not outbox.size(connection)

        self.until(drained)

    def read(self, topic):
        with closing(KafkaConsumer(bootstrap_servers=self.kafka.address)) as consumer:
            parts = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
            consumer.assign(parts)
            consumer.seek_to_beginning()
            ends, records = consumer.end_offsets(parts), []
            while any(consumer.position(part) < end for part, end in ends.items()):
                for fetched in consumer.poll(200, max_records=10_000).values():
                    records += fetched
        return records

    def last_messages(self):
        """`None` stands for a deletion."""
        last = {record.key.decode(): record.value for record in self.read(self.cluster.verdicts)}
        return {k: v and msgspec.json.decode(v, type=Verdict) for k, v in last.items()}

    def assert_topic_agrees(self):
        assert {k: v for k, v in self.last_messages().items() if v} == self.rows()

    def until(self, condition):
        """Fails at once if a worker dies."""

        def met():
            self.check_workers()
            return condition()

        eventually(met)

    def check_workers(self):
        ended = {it.pid: it.returncode for it in self.workers if it.poll() is not None}
        assert not ended, f"{ended}\n{self.log.read_text()}"
