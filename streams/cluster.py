"""Where Kafka is, and the names that rumorwatch uses there."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from kafka.errors import KafkaError

from posts.errors import Outage, RumorwatchError

CONNECT_TIMEOUT_MS = 5_000


@dataclass(frozen=True)
class Cluster:
    address: str  # host:port, or several with commas between
    prefix: str = "rumorwatch"
    group: str | None = None
    extra_inputs: tuple[str, ...] = ()

    @property
    def posts(self) -> str:
        return f"{self.prefix}.posts"

    @property
    def labels(self) -> str:
        return f"{self.prefix}.labels"

    @property
    def verdicts(self) -> str:
        return f"{self.prefix}.verdicts"

    @property
    def rejected(self) -> str:
        return f"{self.prefix}.rejected"

    @property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.posts, *self.extra_inputs)))

    @property
    def posts_group(self) -> str:
        return self.group or self.prefix

    @property
    def labels_group(self) -> str:
        """A group of its own, so that a label never waits behind a backlog of posts."""
        return f"{self.posts_group}.labels"

    @property
    def servers(self) -> list[str]:
        servers = [server.strip() for server in self.address.split(",")]
        if not all(server.rpartition(":")[2].isdigit() and "/" not in server for server in servers):
            raise RumorwatchError("Kafka's address must look like HOST:PORT")
        return servers

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns kafka-python's errors into one line."""
        try:
            yield
        except KafkaError as error:
            raise Outage(f"cannot use Kafka at {self.address}: {error}") from None
