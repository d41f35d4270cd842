"""Connections and transactions."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from sqlalchemy import Connection, create_engine, exc, make_url, text

from posts.errors import Outage, RumorwatchError

Lock = Literal["shared", "exclusive"]

_SCHEMA_NAME = re.compile(r"[a-z_][a-z0-9_]{0,62}")
_LOST_A_RACE = ("40001", "40P01")
_BAD_VALUE = ("22", "54")  # classes of error: bad data, and past one of its limits
_NO_TABLES = ("42P01", "3F000")
# The timeout frees the rows that a frozen worker holds. JIT takes longer than any query here.
_BEGIN = text("""
    SELECT set_config('search_path', :schema, true), set_config('timezone', 'UTC', true),
           set_config('jit', 'off', true),
           set_config('idle_in_transaction_session_timeout', :patience, true)
""")
_LOCKS = {
    "shared": text("SELECT pg_advisory_xact_lock_shared(hashtext(:schema), 0)"),
    "exclusive": text("SELECT pg_advisory_xact_lock(hashtext(:schema), 0)"),
}


class Conflict(Exception):
    """Another worker wrote the same rows first. Nothing was written: read them again and retry."""


class BadValue(RumorwatchError):
    """Trying again cannot help."""


def check_name(schema: str) -> None:
    if not _SCHEMA_NAME.fullmatch(schema):
        raise RumorwatchError(f"the schema {schema!r} may hold only a-z, 0-9 and _")


class Database:
    def __init__(self, url: str, schema: str = "rumorwatch") -> None:
        check_name(schema)
        try:
            parsed = make_url(url)
        except (exc.ArgumentError, ValueError):
            parsed = None
        # The URL is never quoted back, nor is a host that took part of an unescaped password.
        if not parsed or not parsed.drivername.startswith("postgres") or "@" in (parsed.host or ""):
            raise RumorwatchError(
                "the database URL must look like postgresql://USER:PASSWORD@HOST:PORT/NAME, "
                "with any @ or / in the password percent-encoded"
            )
        defaults = {"connect_timeout": "5", "keepalives_idle": "15", "client_encoding": "utf8"}
        self.schema = schema
        self._engine = create_engine(
            parsed.set(drivername="postgresql+psycopg2", query=defaults | dict(parsed.query)),
            isolation_level="READ COMMITTED",
            hide_parameters=True,
            pool_pre_ping=True,
        )

    @contextmanager
    def transaction(self, lock: Lock | None = None, patience: str = "60s") -> Iterator[Connection]:
        """Whatever writes verdicts holds the `shared` lock. `exclusive` waits for all of those.

        `patience` is how long the transaction may sit idle before Postgres ends it.
        """
        try:
            with self._engine.begin() as connection:
                connection.execute(_BEGIN, {"schema": f'"{self.schema}"', "patience": patience})
                if lock:
                    connection.execute(_LOCKS[lock], {"schema": self.schema})
                yield connection
        except exc.DBAPIError as error:
            raise self._explain(error) from None

    def close(self) -> None:
        self._engine.dispose()

    def _explain(self, error: exc.DBAPIError) -> Exception:
        code = getattr(error.orig, "pgcode", None)
        cause = str(error.orig).strip().partition("\n")[0]
        if code in _LOST_A_RACE:
            return Conflict(cause)
        if code and code.startswith(_BAD_VALUE):
            return BadValue(f"Postgres cannot store a value ({type(error.orig).__name__})")
        if code in _NO_TABLES:
            return RumorwatchError(f"schema {self.schema} has no tables: run `rumorwatch migrate`")
        if error.connection_invalidated or isinstance(error, exc.OperationalError):
            return Outage(f"cannot use Postgres: {cause}")
        return RumorwatchError(f"Postgres refused: {cause}")
