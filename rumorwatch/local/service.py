"""What the local services share: a folder, a port, and a life cycle."""

import random
import socket
from abc import ABC, abstractmethod
from pathlib import Path
from signal import Signals
from typing import ClassVar, Self

from filelock import FileLock, Timeout

from posts.errors import RumorwatchError
from rumorwatch.local.process import Process

HOST = "127.0.0.1"
# Below the ports that the system gives to outgoing connections, one of which could otherwise
# take ours while the service is down.
_PORTS = range(20_000, 32_000)


def free_port() -> int:
    for port in random.SystemRandom().sample(_PORTS, 100):
        with socket.socket() as probe:
            try:
                probe.bind((HOST, port))
            except OSError:
                continue
            return port
    raise RumorwatchError(f"found no free port on {HOST}")


class Service(ABC):
    """It can be started again after `stop` or `kill`, on the same port and with the same data."""

    name: ClassVar[str]
    shutdown: ClassVar[Signals]

    def __init__(self, folder: Path | str) -> None:
        self.home = Path(folder).absolute() / self.name.lower()
        self.log = self.home.with_suffix(".log")
        self.port = free_port()
        self._processes: list[Process] = []
        self._lock = FileLock(self.home.with_suffix(".lock"), timeout=0, thread_local=False)

    def start(self) -> Self:
        """Installs what is missing, and returns once the service answers."""
        if self._processes and all(process.running for process in self._processes):
            return self
        self.kill()
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock.acquire()
            self._start()
        except BaseException as error:
            self.kill()
            if isinstance(error, Timeout):
                raise RumorwatchError(f"another {self.name} is using {self.home}") from None
            if isinstance(error, OSError):
                raise RumorwatchError(f"cannot start {self.name}: {error}") from None
            raise
        return self

    def stop(self) -> None:
        self._end(self.shutdown)

    def kill(self) -> None:
        """Ends it as a crash would, with no chance to tidy up."""
        self._end(None)

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()

    @abstractmethod
    def _start(self) -> None:
        """Launches into `_processes`, and waits for readiness."""

    def _end(self, polite: Signals | None) -> None:
        while self._processes:
            self._processes.pop().end(polite)
            polite = None  # the rest only served the last one
        self._lock.release(force=True)
