"""How long to wait before trying again.

The steps are those that X asks for. Jetstream and Mastodon ask for none, and get the same.
"""

from collections import Counter
from typing import Literal

Kind = Literal["network", "server", "limit"]

LONGEST_SECONDS = 960  # a little more than the longest window in which requests are counted


class Trouble(Exception):
    """A failure that may pass. `wait` is how long the server asked us to stay away."""

    def __init__(self, kind: Kind, cause: str, wait: float = 0) -> None:
        super().__init__(cause)
        self.kind, self.wait = kind, wait


class Backoff:
    def __init__(self) -> None:
        self._failures = Counter[Kind]()

    def after(self, trouble: Trouble) -> float:
        earlier = self._failures[trouble.kind]
        self._failures[trouble.kind] += 1
        doubled = 2 ** min(earlier, 10)
        steps = {
            "network": min(0.25 * earlier, 16),
            "server": min(5 * doubled, 320),
            "limit": 60 * doubled,
        }
        return min(max(steps[trouble.kind], trouble.wait), LONGEST_SECONDS)
