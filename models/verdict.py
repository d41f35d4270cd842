"""A verdict: the same fields on the topic, in the table and in the output of `score`."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from posts.label import Class

Call = Literal["rumor", "non-rumor", "unscored"]
Cause = Literal["post", "label", "model"]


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
