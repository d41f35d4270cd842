"""A member that reads the other members' probabilities."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

import numpy as np
from msgspec import Struct

from models.member import Evidence
from models.papers.head import Head
from models.stacker import sigmoid
from posts.window import Window


class Ensemble(Struct, frozen=True, eq=False):
    kind: ClassVar[str] = "ensemble"
    members: tuple[str, ...]
    head: Head

    def combine(self, said: Mapping[str, np.ndarray]) -> np.ndarray:
        return self.head.log_odds(sigmoid(np.column_stack([said[name] for name in self.members])))

    def log_odds(self, windows: Sequence[Window]) -> np.ndarray:
        """It has nothing to say until the others have spoken."""
        return np.full(len(windows), np.nan)

    def evidence(self, window: Window) -> list[Evidence]:
        return []
