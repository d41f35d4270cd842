"""A real single-node Kafka, with the ZooKeeper that its version needs, for this machine only."""

import logging
import socket
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from signal import SIGKILL, SIGTERM
from typing import Any

from kafka import KafkaAdminClient
from kafka.errors import KafkaError

from rumorwatch.local.jars import jars, java
from rumorwatch.local.process import Process
from rumorwatch.local.service import HOST, Service, free_port

_JAVA_OPTIONS = (
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",  # the optimising compiler costs more than it saves in a short life
    "-XX:-UsePerfData",  # its file would be left in /tmp by a kill
    "-Djava.net.preferIPv4Stack=true",
    "-Djava.util.logging.SimpleFormatter.format=%1$tF %1$tT.%1$tL %4$s %5$s%6$s%n",
    "-Djdk.net.hosts.file=hosts",
    "-Dzookeeper.sasl.client=false",
    "-Dzookeeper.jmx.log4j.disable=true",
)
_BROKER = {
    "broker.id": 0,
    "log.dirs": "topics",
    "zookeeper.session.timeout.ms": 60_000,  # a busy machine must not cost the broker its place
    "controlled.shutdown.enable": "false",  # there is no other broker to hand over to
    "offsets.topic.replication.factor": 1,
    "offsets.topic.num.partitions": 1,
    "transaction.state.log.replication.factor": 1,
    "transaction.state.log.min.isr": 1,
    "transaction.state.log.num.partitions": 1,
    "group.initial.rebalance.delay.ms": 0,
    "group.min.session.timeout.ms": 1000,
    "log.cleaner.backoff.ms": 1000,
    "log.cleaner.dedupe.buffer.size": 2**24,
}


class Kafka(Service):
    name = "Kafka"
    shutdown = SIGTERM

    def __init__(self, folder: Path | str, settings: Mapping[str, object] | None = None) -> None:
        """`settings` are laid over the broker's own."""
        super().__init__(folder)
        self.settings = dict(settings or {})

    @property
    def address(self) -> str:
        return f"{HOST}:{self.port}"

    def _start(self) -> None:
        # On Java 14 and later, ZooKeeper 3.4's client looks up the name "127.0.0.1/<unresolved>".
        names = f"{HOST} localhost {socket.gethostname()} {HOST}/<unresolved>\n"
        (self.home / "hosts").write_text(names)
        zookeeper = self._start_zookeeper()
        settings = {"listeners": f"PLAINTEXT://{self.address}", "zookeeper.connect": zookeeper}
        broker = self._serve("kafka", _BROKER | settings | self.settings, "-Xmx512m", "kafka.Kafka")
        broker.wait_until(lambda: _listens(self.port) and self._leads())

    def _start_zookeeper(self) -> str:
        has_run = (self.home / "zookeeper").exists()
        port = free_port()
        settings = {"dataDir": "zookeeper", "clientPortAddress": HOST, "clientPort": port}
        main = "org.apache.zookeeper.server.ZooKeeperServerMain"
        server = self._serve("zookeeper", settings | {"forceSync": "no"}, "-Xmx128m", main)
        server.wait_until(lambda: _serves(port))
        address = f"{HOST}:{port}"
        if has_run:
            # A killed broker stays registered until its session expires, and bars the next one.
            script = self.home / "deregister"
            script.write_text("delete /brokers/ids/0\ndelete /controller\nquit\n")
            with script.open() as commands:
                shell = "org.apache.zookeeper.ZooKeeperMain"
                self._java(shell, "-server", address, stdin=commands).finish()
        return address

    def _serve(self, name: str, settings: Mapping[str, object], *arguments: str) -> Process:
        file = self.home / f"{name}.properties"
        file.write_text("".join(f"{key}={value}\n" for key, value in settings.items()))
        self._processes.append(process := self._java(*arguments, file.name))
        return process

    def _java(self, *arguments: str, **options: Any) -> Process:
        command: list[str | Path] = [java(), *_JAVA_OPTIONS, "-cp", jars() / "*", *arguments]
        return Process(self.name, command, self.log, SIGKILL, cwd=self.home, **options)

    def _leads(self) -> bool:
        """An open port is not readiness: groups need a coordinator, and partitions a leader."""
        try:
            with _hushed(), closing(self._admin()) as admin:
                admin.list_group_offsets("readiness")
                topics = admin.describe_topics()
        except KafkaError:
            return False
        return all(part["leader_id"] >= 0 for topic in topics for part in topic["partitions"])

    def _admin(self) -> KafkaAdminClient:
        return KafkaAdminClient(bootstrap_servers=self.address, request_timeout_ms=5000)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _serves(port: int) -> bool:
    """ZooKeeper listens before it is ready, and hangs up on a client that comes that early."""
    with suppress(OSError), socket.create_connection((HOST, port), timeout=5) as probe:
        probe.sendall(b"srvr")
        return probe.recv(100).startswith(b"Zookeeper version")
    return False


@contextmanager
def _hushed() -> Iterator[None]:
    """The client logs an error for each refusal by a broker that is still starting."""
    logger = logging.getLogger("kafka")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        logger.setLevel(level)
