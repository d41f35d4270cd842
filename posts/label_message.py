"""A label as it travels on the labels topic."""

from datetime import datetime, timedelta

from msgspec import Struct, json

from posts.dumps.spellings import folded, is_rumor
from posts.errors import RumorwatchError, Unreadable
from posts.fields import RawId, RawTime, optional_time, required_id
from posts.label import ANONYMOUS, Class, Label, Veracity
from posts.payload import explained, screened

MAX_LABELER_LENGTH = 200
_CLOCK_SKEW = timedelta(hours=1)


class _Message(Struct):
    conversation_id: RawId
    label: str | int | bool | None
    labeler: str | None = None
    labelled_at: RawTime = None
    note: str | None = None
    veracity: Veracity | None = None


def decode_label(payload: bytes | None, sent_at: datetime) -> Label:
    """Raises `Unreadable`. A label that states no time was given when it was sent."""
    with explained():
        message = json.decode(screened(payload), type=_Message)
    labelled_at = optional_time(message.labelled_at) or sent_at
    if labelled_at - sent_at > _CLOCK_SKEW:
        raise Unreadable("it is dated in the future, so no correction could replace it")
    if len(message.labeler or "") > MAX_LABELER_LENGTH:
        raise Unreadable(f"its labeler is longer than {MAX_LABELER_LENGTH} characters")
    return Label(
        conversation_id=required_id(message.conversation_id),
        label=None if message.label is None else _class(str(message.label)),
        labeler=message.labeler or ANONYMOUS,
        labelled_at=labelled_at,
        note=message.note or None,
        veracity=message.veracity,
    )


def _class(spelling: str) -> Class | None:
    if folded(spelling) == "withdrawn":
        return None
    try:
        rumor = is_rumor(spelling)
    except RumorwatchError as error:
        raise Unreadable(str(error)) from None
    if rumor is None:
        raise Unreadable("its label is blank: write rumor or non-rumor, or null to withdraw it")
    return "rumor" if rumor else "non-rumor"
