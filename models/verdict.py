"""A verdict: the same fields on the topic, in the table and in the output of `score`."""

from datetime import datetime
from operator import attrgetter
from typing import Literal

from msgspec import Struct, structs

from posts.label import Class

Call = Literal["rumor", "non-rumor", "unscored"]
Cause = Literal["post", "label", "model"]
TOLERANCE = 0.0005  # labels that move a probability less than this make no new revision

_LONGEST = {"text": 30_000, "author": 400, "platform": 400}
_substance = attrgetter(
    "label",
    "reviewer_label",
    "model_probability",
    "replies",
    "model_version",
    "text",
    "author",
    "platform",
    "created_at",
)


class Verdict(Struct, frozen=True, kw_only=True):
    conversation_id: str
    probability: float | None
    label: Call
    reviewer_label: Class | None = None
    model_probability: float | None  # before the live learner moved it
    replies: int
    scores: dict[str, float | None]  # each member's probability; null where it abstained
    shares: dict[str, float]  # each member's part of the log-odds
    model_version: str
    labels_version: int = 0
    revision: int = 1
    updated_at: datetime
    previous_label: Call | None = None
    cause: Cause = "post"
    text: str
    author: str | None
    platform: str | None
    created_at: datetime | None

    def __post_init__(self) -> None:
        # One verdict that was too large for the topic would hold back all the others.
        for name, limit in _LONGEST.items():
            if (value := getattr(self, name)) and len(value) > limit:
                structs.force_setattr(self, name, value[:limit])

    def repeats(self, earlier: "Verdict | None") -> bool:
        """Whether it says nothing that the earlier verdict does not."""
        return (
            earlier is not None
            and _substance(self) == _substance(earlier)
            and abs((self.probability or 0) - (earlier.probability or 0)) < TOLERANCE
        )


def call(probability: float | None, threshold: float) -> Call:
    if probability is None:
        return "unscored"
    return "rumor" if probability >= threshold else "non-rumor"
