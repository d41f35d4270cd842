"""The services that a demo runs on. They and their data are gone when it ends."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from signal import SIGKILL, SIGTERM
from tempfile import TemporaryDirectory

from models.model import Model
from rumorwatch.demo.shared_inlet import SharedInlet
from rumorwatch.local import Kafka, Postgres
from rumorwatch.local.process import Process
from store import outbox, registry, rescoring, schema
from store.database import Database
from streams import topics
from streams.cluster import Cluster
from streams.direct import DirectInlet
from streams.producer import Producer
from streams.replay import Inlet
from streams.step import Step


@dataclass(frozen=True)
class Rig:
    postgres: Postgres
    database: Database
    inlet: Inlet
    cluster: Cluster | None = None
    backlog: Callable[[], int] = lambda: 0  # how much that was sent is not yet finished


@contextmanager
def assembled(model: Model, with_kafka: bool) -> Iterator[Rig]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="rumorwatch-")))
        print("Starting Postgres…", flush=True)
        postgres = stack.enter_context(Postgres(folder))
        database = Database(postgres.url)
        stack.callback(database.close)
        schema.upgrade(database)
        registry.seed(database, model)
        rig = Rig(postgres, database, DirectInlet(Step(database)))
        if with_kafka:
            rig = _through_kafka(rig, folder, stack)
        yield replace(rig, inlet=SharedInlet(rig.inlet))


def _through_kafka(rig: Rig, folder: Path, stack: ExitStack) -> Rig:
    print("Starting Kafka and a Faust worker…", flush=True)
    cluster = Cluster(stack.enter_context(Kafka(folder)).address)
    topics.create(cluster)
    worker = start_worker(cluster, rig.postgres.url, folder / "worker.log")
    stack.callback(worker.end, SIGTERM)

    def backlog() -> int:
        if not worker.running:
            raise worker.failure("stopped")
        unread = sum(topics.lag(cluster).values())
        with rig.database.transaction() as connection:
            return unread + (not rescoring.is_settled(connection)) + outbox.size(connection)

    while backlog():  # the worker's first act is a pass over the empty tables
        time.sleep(0.1)
    inlet = stack.enter_context(Producer(cluster))
    return replace(rig, inlet=inlet, cluster=cluster, backlog=backlog)


def start_worker(cluster: Cluster, database_url: str, log: Path) -> Process:
    # The user's own settings are left out: they name services that are not the demo's.
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("RUMORWATCH_") or name == "RUMORWATCH_ENCODER"
    }
    own = {"RUMORWATCH_KAFKA": cluster.address, "RUMORWATCH_DATABASE_URL": database_url}
    command = [sys.executable, "-P", "-m", "rumorwatch", "worker"]
    return Process("the worker", command, log, SIGKILL, env=inherited | own)
