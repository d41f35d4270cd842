"""Settings, from flags or from `RUMORWATCH_*` variables."""

import inspect
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from posts.errors import RumorwatchError

if TYPE_CHECKING:
    from store.database import Database
    from streams.cluster import Cluster

_SECURITY = ("kafka_security", "kafka_ca", "kafka_cert", "kafka_mechanism", "kafka_username")
KAFKA = ("kafka", "topic_prefix", *_SECURITY)
READERS = (*KAFKA, "group", "input_topics")
POSTGRES = ("database_url", "schema")

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days", "w": "weeks"}


def duration(text: str | timedelta) -> timedelta:
    if isinstance(text, timedelta):
        return text
    if match := re.fullmatch(
        r"(\d{1,5}(?:\.\d+)?) ?([smhdwSHDW])", text.strip()
    ):  # M may be months
        return timedelta(**{_UNITS[match[2].lower()]: float(match[1])})
    raise typer.BadParameter(f"{text!r} is not a length of time, such as 90s, 10m, 1h or 30d")


def _option(name: str, help: str, **options: Any) -> Any:
    variable = f"RUMORWATCH_{name.upper()}"
    return typer.Option(envvar=variable, help=help, rich_help_panel="Settings", **options)


@dataclass(frozen=True, repr=False)  # no repr: the URL holds a password
class Settings:
    kafka: Annotated[str | None, _option("kafka", "Brokers, as HOST:PORT[,HOST:PORT].")] = None
    topic_prefix: Annotated[str, _option("topic_prefix", "Begins each topic's name.")] = (
        "rumorwatch"
    )
    group: Annotated[str | None, _option("group", "Consumer group. The prefix, if unset.")] = None
    input_topics: Annotated[
        str | None, _option("input_topics", "More topics of posts, with commas between.")
    ] = None
    kafka_security: Annotated[
        Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] | None,
        _option("kafka_security", "If unset, TLS where a user or certificate is set."),
    ] = None
    kafka_ca: Annotated[Path | None, _option("kafka_ca", "A PEM file of CAs to trust.")] = None
    kafka_cert: Annotated[
        Path | None, _option("kafka_cert", "A PEM file with our certificate and its key.")
    ] = None
    kafka_mechanism: Annotated[
        Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"], _option("kafka_mechanism", "For SASL.")
    ] = "PLAIN"
    kafka_username: Annotated[
        str | None,
        _option("kafka_username", "For SASL. Put the password in RUMORWATCH_KAFKA_PASSWORD."),
    ] = None
    database_url: Annotated[str | None, _option("database_url", "A postgresql:// URL.")] = None
    schema: Annotated[str, _option("schema", "The Postgres schema.")] = "rumorwatch"
    threshold: Annotated[
        float | None,
        _option("threshold", "Flag from this probability. The model's, if unset.", min=0, max=1),
    ] = None

    def cluster(self) -> "Cluster":
        from streams.cluster import Cluster
        from streams.security import Security

        if not self.kafka:
            raise RumorwatchError("no Kafka is named: set RUMORWATCH_KAFKA or pass --kafka")
        inputs = tuple((self.input_topics or "").replace(",", " ").split())
        security = Security(
            self.kafka_security,
            self.kafka_ca,
            self.kafka_cert,
            self.kafka_mechanism,
            self.kafka_username,
            os.environ.get("RUMORWATCH_KAFKA_PASSWORD"),  # no flag: other users can see those
        )
        return Cluster(self.kafka, self.topic_prefix, self.group, inputs, security)

    def database(self, *, migrated: bool = True) -> "Database":
        """Unless `migrated` is off, it is checked to hold this release's tables and a model."""
        from store import registry, schema
        from store.database import Database

        if not self.database_url:
            raise RumorwatchError(
                "no Postgres is named: set RUMORWATCH_DATABASE_URL or pass --database-url"
            )
        database = Database(self.database_url, self.schema)
        if migrated:
            schema.check(database)
            registry.seed(database)
        return database


def with_settings(*names: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Gives a command those settings as flags, and hands them to it as its first argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def run(**arguments: Any) -> None:
            command(Settings(**{name: arguments.pop(name) for name in names}), **arguments)

        _, *own = inspect.signature(command).parameters.values()
        flags = inspect.signature(Settings).parameters
        parameters = [*own, *(flags[name] for name in names)]
        run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return run

    return decorate
