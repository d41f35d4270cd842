"""What became of the messages of each partition. Each is counted once, however often it is read."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from msgspec import Struct
from sqlalchemy import Connection, select, update

from store.rows import inserting, upserting, write
from store.tables import progress


class Outcome(NamedTuple):
    topic: str
    partition: int
    offset: int
    name: str


class _Row(Struct):
    topic: str
    partition: int
    next_offset: int
    counts: dict[str, int]


_LOCK = (
    inserting(progress, ["topic", "partition"])
    .on_conflict_do_update(
        index_elements=progress.primary_key, set_={"next_offset": progress.c.next_offset}
    )
    .returning(*progress.c)
)
_SAVE = upserting(progress, _Row.__struct_fields__)


def count(connection: Connection, outcomes: Iterable[Outcome]) -> None:
    partitions = {key: list(group) for key, group in groupby(sorted(outcomes), lambda o: o[:2])}
    keys = [{"topic": topic, "partition": partition} for topic, partition in partitions]
    rows = []
    for row in write(connection, _LOCK, keys):
        topic, partition, next_offset, counts = row
        if new := [o for o in partitions[topic, partition] if o.offset >= next_offset]:
            total = Counter(counts) + Counter(outcome.name for outcome in new)
            rows.append(_Row(topic, partition, new[-1].offset + 1, dict(total)))
    write(connection, _SAVE, rows)


def totals(connection: Connection) -> dict[str, dict[str, int]]:
    """For each topic, how many messages met each outcome."""
    topics: dict[str, Counter[str]] = {}
    for topic, counts in connection.execute(select(progress.c.topic, progress.c.counts)):
        topics.setdefault(topic, Counter()).update(counts)
    return {topic: dict(sorted(counts.items())) for topic, counts in sorted(topics.items())}


def offsets(connection: Connection) -> dict[tuple[str, int], int]:
    return {
        (row.topic, row.partition): row.next_offset for row in connection.execute(select(progress))
    }


def start_over(connection: Connection, topic: str, partition: int, was: int) -> None:
    row = (
        progress.c.topic == topic,
        progress.c.partition == partition,
        progress.c.next_offset == was,
    )
    connection.execute(update(progress).where(*row).values(next_offset=0))
