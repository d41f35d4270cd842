"""Reviewers' labels, and the rule that settles them."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from typing import Literal

from msgspec import Struct, structs

Class = Literal["rumor", "non-rumor"]
Veracity = Literal["confirmed", "debunked"]
ANONYMOUS = "anonymous"
UNDATED = datetime.fromtimestamp(0, UTC)
MOMENT = timedelta(microseconds=1)


class Label(Struct, frozen=True, gc=False):
    """One reviewer's word on one conversation. A `label` of `None` withdraws it."""

    conversation_id: str
    label: Class | None
    labeler: str = ANONYMOUS
    labelled_at: datetime = UNDATED
    note: str | None = None
    veracity: Veracity | None = None

    @property
    def precedence(self) -> tuple[datetime, str, str, str]:
        """Of one reviewer's labels on one conversation, the greatest stands."""
        return self.labelled_at, self.label or "withdrawn", self.note or "", self.veracity or ""


class Ruling(Struct, frozen=True, gc=False):
    """What the reviewers of one conversation say together, and when the last of them said it."""

    label: Class
    labelled_at: datetime


def dated(labels: Sequence[Label], now: datetime) -> list[Label]:
    """A file's row with no time was given just now, and after the rows above it."""
    return [
        structs.replace(label, labelled_at=now - (len(labels) - row) * MOMENT)
        if label.labelled_at == UNDATED
        else label
        for row, label in enumerate(labels)
    ]


def standing(labels: Iterable[Label]) -> list[Label]:
    """Each reviewer's latest label on each conversation."""
    ordered = sorted(labels, key=lambda label: label.precedence)
    return list({(label.conversation_id, label.labeler): label for label in ordered}.values())


def settle(labels: Iterable[Label]) -> dict[str, Ruling]:
    """One vote for each reviewer. The majority rules, and a tie leaves the post unlabelled."""
    votes: dict[str, list[Label]] = {}
    for label in standing(labels):
        if label.label:
            votes.setdefault(label.conversation_id, []).append(label)
    rulings = {}
    for conversation_id, cast in votes.items():
        if lead := sum(1 if vote.label == "rumor" else -1 for vote in cast):
            latest = max(vote.labelled_at for vote in cast)
            rulings[conversation_id] = Ruling("rumor" if lead > 0 else "non-rumor", latest)
    return rulings
