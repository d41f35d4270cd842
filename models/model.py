"""A trained model: its members, their stacker, and what it knows about itself."""

from collections.abc import Iterable, Mapping
from functools import cached_property
from hashlib import blake2b
from math import isfinite

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from models.member import Member
from models.packing import pack
from models.panel import Triage
from models.stacker import Stacker
from posts.errors import RumorwatchError
from posts.post import Post
from posts.window import Window


class Card(Struct, frozen=True):
    preset: str
    data: str  # what it was trained on, in words
    scores: dict[str, float] = {}  # of the members' out-of-fold opinions, once stacked


class Model(Struct, frozen=True, eq=False, dict=True, kw_only=True):
    members: dict[str, Member]
    triage: Triage
    stacker: Stacker
    threshold: float
    languages: tuple[str, ...]
    card: Card
    training_ids: np.ndarray  # hashed

    @cached_property
    def version(self) -> str:
        """A hash of the content: equal models have equal versions."""
        return blake2b(pack(self), digest_size=6).hexdigest()

    def prepare(self) -> None:
        """Loads the encoder now, so that a missing one stops a worker before it takes any post."""
        for member in self.members.values():
            member.log_odds([Window(Post("", "ready"))])

    def trained_on(self, ids: Iterable[str]) -> np.ndarray:
        return np.isin(hash_ids(ids), self.training_ids)

    def weights(self) -> dict[str, float]:
        """Each member's usual weight. A window's replies and novelty move it from there."""
        return dict(self.stacker.usual)

    def with_weights(self, weights: Mapping[str, float]) -> "Model":
        for name, weight in weights.items():
            if name not in self.members:
                known = ", ".join(self.members)
                raise RumorwatchError(f"The model has no member {name!r}. It has: {known}.")
            if not isfinite(weight) or abs(weight) > 100:
                raise RumorwatchError(f"The weight of {name} must be between -100 and 100.")
        # The scores were measured with the old weights.
        card = replace(self.card, scores={})
        return replace(self, stacker=self.stacker.reweighted(weights), card=card)


def hash_ids(ids: Iterable[str]) -> np.ndarray:
    digests = (blake2b(id.encode(errors="replace"), digest_size=8).digest() for id in ids)
    return np.frombuffer(b"".join(digests), "<u8")
