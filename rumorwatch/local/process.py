"""A child process that cannot outlive its owner, and that the owner's terminal cannot signal."""

import subprocess
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from signal import SIGKILL, Signals
from typing import Any

from posts.errors import RumorwatchError

START_SECONDS = 120
_LAST_WORDS = 400  # characters

# The guard leads a process group of its own, which Ctrl-C does not reach, and the child joins it.
# Only the owner holds the guard's input open, so `read` returns however the owner dies.
_GUARD = 'trap "" QUIT HUP; read -r _; kill -s "$0" 0'


class Process:
    def __init__(
        self, name: str, command: Sequence[str | Path], log: Path, fatal: Signals, **options: Any
    ) -> None:
        """`fatal` is the signal that ends the child at once, with any children of its own."""
        self._name, self._log, self._fatal = name, log, fatal
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", _GUARD, fatal.name.removeprefix("SIG")],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
        try:
            with log.open("ab") as output:
                self._child = subprocess.Popen(
                    command,
                    stdout=output,
                    stderr=output,
                    process_group=self._guard.pid,
                    **{"stdin": subprocess.DEVNULL, **options},
                )
        except BaseException:
            self._guard.communicate()
            raise

    @property
    def running(self) -> bool:
        return self._child.poll() is None

    def failure(self, what: str) -> RumorwatchError:
        """It quotes the log, which may be in a folder that is about to be removed."""
        last_lines = self._log.read_text(errors="replace").strip().splitlines()[-3:]
        last_words = " ".join(" ".join(last_lines).split())[-_LAST_WORDS:]
        return RumorwatchError(f"{self._name} {what}: {last_words or 'its log is empty'}")

    def wait_until(self, ready: Callable[[], bool]) -> None:
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            if self._child.poll():
                raise self.failure("failed to start")
            if time.monotonic() > deadline:
                raise self.failure(f"was not ready after {START_SECONDS} seconds")
            time.sleep(0.03)

    def finish(self) -> None:
        """Waits for a command that ends by itself, and has to succeed."""
        try:
            self.wait_until(lambda: self._child.poll() == 0)
        finally:
            self.end()

    def end(self, polite: Signals | None = None) -> None:
        try:
            for signal in (polite, self._fatal, SIGKILL):
                if signal and self.running:
                    self._child.send_signal(signal)
                    with suppress(subprocess.TimeoutExpired):
                        self._child.wait(3)
        finally:
            if self._guard.returncode is None:
                self._guard.communicate()
