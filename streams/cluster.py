"""Where Kafka is, and the names that rumorwatch uses there."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from kafka.errors import KafkaError

from posts.errors import Outage, RumorwatchError
from streams.security import Security

CONNECT_TIMEOUT_MS = 5_000


@dataclass(frozen=True)
class Cluster:
    address: str  # host:port, or several with commas between
    prefix: str = "rumorwatch"
    group: str | None = None
    extra_inputs: tuple[str, ...] = ()
    security: Security = field(default_factory=Security)

    def __post_init__(self) -> None:
        for name in (self.prefix, *self.extra_inputs):
            if not re.fullmatch(r"[\w.-]{1,200}", name, re.ASCII):
                raise RumorwatchError(f"{name!r}: a topic's name may hold only a-z, 0-9, . _ and -")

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

    def connection(self) -> dict[str, Any]:
        return {"bootstrap_servers": self.servers, **self.security.options()}

    @contextmanager
    def explained(self) -> Iterator[None]:
        """Turns kafka-python's errors into one line."""
        library, refusal = logging.getLogger("kafka"), _Refusal()
        library.addHandler(refusal)
        try:
            yield
        except KafkaError as error:
            cause = "; ".join(refusal.causes) or str(error)
            if self.security.username and "disconnected" in cause:  # its reason can get lost
                cause += ". A broker hangs up if authentication fails: check the name and password"
            raise Outage(f"cannot use Kafka at {self.address}: {cause}") from None
        finally:
            library.removeHandler(refusal)


class _Refusal(logging.Handler):
    """A wrong password or certificate is raised as a mere timeout. Only the log has the cause."""

    def __init__(self) -> None:
        super().__init__()
        self.causes: dict[str, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if str(record.msg).startswith("Bootstrap connection") and isinstance(record.args, tuple):
            self.causes[str(record.args[1])] = None
