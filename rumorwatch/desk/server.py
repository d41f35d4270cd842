"""Serving the desk from a thread, so that the demo can play an event beside it."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread
from typing import Any

from waitress import wasyncore
from waitress.server import create_server

from posts.errors import RumorwatchError
from rumorwatch.desk import app
from rumorwatch.desk.access import Access
from rumorwatch.desk.services import Services

_MAX_REQUEST_BYTES = 2_000_000


@contextmanager
def serving(services: Services, access: Access, port: int = 0) -> Iterator[str]:
    """Yields its address. Port 0 takes any free one."""
    ipv6 = ":" in access.host
    try:
        listener = socket.create_server(
            (access.host, port), family=socket.AF_INET6 if ipv6 else socket.AF_INET
        )
    except OSError as error:
        raise RumorwatchError(f"the desk cannot listen: {error.strerror}") from None
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # it warns of each short wait
    channels: dict[int, Any] = {}
    server: Any = create_server(
        app.create(services, access),
        map=channels,
        sockets=[listener],
        threads=8,
        connection_limit=500,
        max_request_body_size=_MAX_REQUEST_BYTES,
    )
    thread = Thread(target=server.run, name="desk", daemon=True)
    thread.start()
    host = f"[{access.host}]" if ipv6 else access.host
    try:
        yield access.origin or f"http://{host}:{listener.getsockname()[1]}"
    finally:
        server.task_dispatcher.shutdown()
        server.trigger.pull_trigger(lambda: wasyncore.close_all(channels))
        thread.join()
