"""What every connector is, and how one is run and stopped."""

import asyncio
import logging
import signal
from abc import ABC, abstractmethod
from collections.abc import Coroutine
from datetime import timedelta
from typing import Any

from posts.errors import Outage
from streams.ingest.relay import Relay, Sent

_REPORT_SECONDS = 60

log = logging.getLogger(__name__)


class Connector(ABC):
    follow = timedelta()  # for how long a source's replies are asked for, where no stream has them

    @abstractmethod
    async def read(self, relay: Relay, cursor: str | None) -> None:
        """Puts what the platform has after the cursor. It ends only by raising."""

    def on_sent(self, message: Sent) -> None:  # noqa: B027
        """Hears of each message that reached Kafka."""


def run(connector: Connector, relay: Relay, *, resume: bool = True) -> None:
    """Returns on SIGTERM or SIGINT."""

    async def main() -> None:
        stopping = asyncio.Event()
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        await serve(connector, relay, stopping, resume=resume)

    asyncio.run(main())


async def serve(
    connector: Connector, relay: Relay, stopping: asyncio.Event, *, resume: bool = True
) -> None:
    """However reading ends, what was read is sent."""

    async def read() -> None:
        await connector.read(relay, await relay.saved_cursor() if resume else None)

    pump = asyncio.create_task(relay.pump(connector.on_sent, note_sources=bool(connector.follow)))
    try:
        await together(read(), _report(relay), stopping.wait(), asyncio.wait([pump]))
    finally:
        relay.close()
        try:
            await pump
        except Outage as outage:
            log.warning("%s; the next start reads again from the last saved cursor", outage)


async def together(*jobs: Coroutine[Any, Any, object]) -> None:
    """Runs them until one ends, and ends as that one did."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()


async def _report(relay: Relay) -> None:
    while True:
        await asyncio.sleep(_REPORT_SECONDS)
        log.info("%s: read %d messages so far, and sent %d", relay.feed, relay.read, relay.sent)
