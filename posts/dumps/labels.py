"""Label files: one reviewer's word on one conversation in each row."""

from pathlib import Path

from posts.dumps.dates import Dates
from posts.dumps.ids import exact_id, refuse_rounded
from posts.dumps.rows import Row, read_table
from posts.dumps.spellings import folded, is_rumor, shown
from posts.errors import RumorwatchError
from posts.label import ANONYMOUS, UNDATED, Class, Label, Veracity

_ID = ("conversation_id", "id")
_LABELER = ("labeler", "labeller")
_TIME = ("labelled_at", "labeled_at")
_VERACITIES: dict[str, Veracity | None] = {
    "": None,
    "unverified": None,
    "confirmed": "confirmed",
    "true": "confirmed",
    "debunked": "debunked",
    "false": "debunked",
}


def read_labels(path: Path | str) -> list[Label]:
    """In the file's order, less the rows with no label. One bad row refuses the whole file."""
    table = [row for row in read_table(path, _ID, "label") if row.get("label")]
    refuse_rounded((row.get(*_ID) for row in table), str(path))
    dates = Dates(row.get(*_TIME) for row in table)
    return [_label(row, dates) for row in table]


def _label(row: Row, dates: Dates) -> Label:
    with row.blamed():
        if not row.get(*_ID):
            raise RumorwatchError("it has a label but no id")
        time = row.get(*_TIME)
        return Label(
            conversation_id=exact_id(row.get(*_ID)),
            label=_class(row.get("label")),
            labeler=row.get(*_LABELER) or ANONYMOUS,
            labelled_at=(dates.read(time) if time else None) or UNDATED,
            note=row.get("note") or None,
            veracity=_veracity(row.get("veracity")),
        )


def _class(cell: str) -> Class | None:
    if folded(cell) == "withdrawn":
        return None
    return "rumor" if is_rumor(cell) else "non-rumor"


def _veracity(cell: str) -> Veracity | None:
    if folded(cell) not in _VERACITIES:
        raise RumorwatchError(f"{shown(cell)} is not a veracity: write confirmed or debunked")
    return _VERACITIES[folded(cell)]
