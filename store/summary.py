"""The figures that `status` shows."""

from msgspec import Struct
from sqlalchemy import Connection, Table, func, select, text
from sqlalchemy.sql import ColumnElement

from store import labels, outbox, progress, registry, rescoring
from store.tables import posts, rulings, verdicts


class Accuracy(Struct):
    """Verdicts as they stood before their labels, against those labels."""

    labelled: int
    accuracy: float
    caught: int
    missed: int
    false_alarms: int
    cleared: int


class Summary(Struct):
    model_version: str
    labels_version: int
    verdicts: dict[str, int]
    labelled: int
    waiting_posts: int
    unsent: int
    rescoring: bool
    messages: dict[str, dict[str, int]]
    live_accuracy: Accuracy | None


def summarise(connection: Connection) -> Summary:
    def count(table: Table, *conditions: ColumnElement[bool]) -> int:
        return connection.scalar(select(func.count()).select_from(table).where(*conditions)) or 0

    by_label = select(verdicts.c.label, func.count()).group_by("label").order_by("label")
    source = posts.alias("source")
    has_source = select(source).where(
        source.c.id == posts.c.conversation_id, source.c.conversation_id == source.c.id
    )
    return Summary(
        model_version=registry.current_version(connection),
        labels_version=labels.version(connection),
        verdicts={row.label: row[1] for row in connection.execute(by_label)},
        labelled=count(rulings, rulings.c.label.is_not(None)),
        waiting_posts=count(posts, posts.c.content.is_not(None), ~has_source.exists()),
        unsent=outbox.size(connection),
        rescoring=not rescoring.is_settled(connection),
        messages=progress.totals(connection),
        live_accuracy=_accuracy(connection),
    )


def _accuracy(connection: Connection) -> Accuracy | None:
    sums = "SELECT sum(caught), sum(missed), sum(false_alarms), sum(cleared) FROM live_accuracy"
    caught, missed, false_alarms, cleared = (
        int(n or 0) for n in connection.execute(text(sums)).one()
    )
    if labelled := caught + missed + false_alarms + cleared:
        return Accuracy(
            labelled, (caught + cleared) / labelled, caught, missed, false_alarms, cleared
        )
    return None
