"""Commands that run until they are told to stop."""

import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn


@contextmanager
def until_interrupted() -> Iterator[None]:
    """Ctrl-C, `kill` and a closed terminal all leave the block quietly, and let it tidy up."""
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        yield


def wait() -> NoReturn:
    while True:
        time.sleep(0.5)  # a signal that another thread receives would not end a longer wait
