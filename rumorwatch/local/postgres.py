"""A real Postgres, for this machine only."""

import os
import pwd
import secrets
import shutil
import sys
from pathlib import Path
from signal import SIGINT, SIGQUIT
from typing import Any

import psycopg2

from posts.errors import RumorwatchError
from rumorwatch.local import install
from rumorwatch.local.process import Process
from rumorwatch.local.service import HOST, Service

VERSION = "17"
USER = "rumorwatch"


class Postgres(Service):
    name = "Postgres"
    shutdown = SIGINT  # "fast": it does not wait for clients to leave

    @property
    def url(self) -> str:
        """Known once it has started. It holds the password, so keep it out of logs."""
        password = (self.home / "password").read_text()
        return f"postgresql://{USER}:{password}@{HOST}:{self.port}/postgres"

    @property
    def programs(self) -> Path:
        """The folder that holds `psql` and the rest."""
        return install.environment(self.name, "postgresql", VERSION) / "bin"

    def _start(self) -> None:
        if owner := _unprivileged():
            os.chown(self.home, owner.pw_uid, owner.pw_gid)
        if not (self.home / "data").exists():
            self._create()
        settings = {
            "listen_addresses": HOST,
            "port": self.port,
            "unix_socket_directories": "",
            "dynamic_shared_memory_type": "mmap",  # so that a crash leaves nothing in /dev/shm
            "log_min_error_statement": "panic",  # a failed statement would put posts in the log
        }
        options = [f"--{name}={value}" for name, value in settings.items()]
        self._processes.append(server := self._launch("postgres", "-D", "{home}/data", *options))
        server.wait_until(self._answers)

    def _create(self) -> None:
        password, partial = self.home / "password", self.home / "partial"
        shutil.rmtree(partial, ignore_errors=True)
        password.unlink(missing_ok=True)
        password.touch(0o600, exist_ok=False)
        password.write_text(secrets.token_hex(16))
        if owner := _unprivileged():
            os.chown(password, owner.pw_uid, owner.pw_gid)
        self._launch(
            "initdb",
            "--pgdata={home}/partial",
            "--pwfile={home}/password",
            f"--username={USER}",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=builtin",
            "--builtin-locale=C.UTF-8",
            "--no-sync",
            "--no-instructions",
        ).finish()
        partial.rename(self.home / "data")

    def _launch(self, program: str, *arguments: str) -> Process:
        home = str(self.home)
        options: dict[str, Any] = {"cwd": "/", "env": {"LC_ALL": "C", "TZ": "UTC"}}
        handle = os.open(self.home, os.O_RDONLY)
        try:
            if owner := _unprivileged():
                options |= {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
                if sys.platform == "linux":
                    # The folders above ours may be closed to `nobody`, and are not ours to open.
                    # An inherited handle leads straight to it.
                    home, options["pass_fds"] = f"/proc/self/fd/{handle}", [handle]
            command = [str(self.programs / program), *(it.format(home=home) for it in arguments)]
            # SIGQUIT stops it with no checkpoint, and unlike SIGKILL takes its backends along.
            return Process(self.name, command, self.log, SIGQUIT, **options)
        finally:
            os.close(handle)

    def _answers(self) -> bool:
        try:
            psycopg2.connect(self.url, connect_timeout=2, sslmode="disable").close()
        except psycopg2.OperationalError:
            return False
        return True


def _unprivileged() -> pwd.struct_passwd | None:
    """Whom to run it as, where that cannot be ourselves: Postgres refuses to run as root."""
    try:
        return pwd.getpwnam("nobody") if os.geteuid() == 0 else None
    except KeyError:
        raise RumorwatchError(
            "Postgres cannot run as root, and there is no user `nobody`"
        ) from None
