"""Time, as the connectors see it."""

import asyncio
import time


class Clock:
    silence = 30.0  # seconds without a byte, after which a connection is taken for dead

    def now(self) -> float:
        """Unix seconds."""
        return time.time()

    async def sleep(self, seconds: float) -> None:
        await asyncio.sleep(seconds)
