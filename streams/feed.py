"""Whole batches from Kafka, and offsets that are committed only when asked.

Faust's own consumer acknowledges an event even when its agent fails, and hands events over one at
a time. So the agents are fed from here.
"""

import logging
from collections.abc import Collection, Sequence
from typing import Self

from aiokafka import AIOKafkaConsumer, ConsumerRebalanceListener, TopicPartition
from aiokafka.errors import KafkaError

from posts.errors import Outage, RumorwatchError
from streams.cluster import Cluster
from streams.message import Message

SESSION_SECONDS = 10  # how long a killed worker's partitions wait
_FETCH_BYTES = 5 * 2**20  # the client holds several copies of what it fetches

log = logging.getLogger(__name__)


class Feed(ConsumerRebalanceListener):
    def __init__(
        self, cluster: Cluster, group: str, topics: Sequence[str], size: int, wait_ms: int
    ) -> None:
        """While the broker waits `wait_ms` on an idle partition, it holds back the busy ones."""
        self._cluster, self._group = cluster, group
        self._size = size
        self._uncommitted: dict[TopicPartition, int] = {}
        self._consumer = AIOKafkaConsumer(
            **cluster.connection(),
            group_id=group,
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            fetch_max_wait_ms=wait_ms,
            max_partition_fetch_bytes=_FETCH_BYTES,
            fetch_max_bytes=_FETCH_BYTES,
            session_timeout_ms=SESSION_SECONDS * 1000,
            heartbeat_interval_ms=1_000,
            metadata_max_age_ms=30_000,
        )
        self._consumer.subscribe(topics, listener=self)

    async def __aenter__(self) -> Self:
        try:
            await self._consumer.start()
        except KafkaError as error:
            await self._consumer.stop()
            raise Outage(f"cannot use Kafka at {self._cluster.address}: {error}") from None
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._consumer.stop()

    async def next_batch(self) -> list[Message]:
        """Empty if nothing came for a moment."""
        try:
            fetched = await self._consumer.getmany(timeout_ms=500, max_records=self._size)
        except (KafkaError, UnicodeDecodeError) as error:
            # The client cannot step over such a record without losing its neighbours.
            cause = error if isinstance(error, KafkaError) else "a header's name is not UTF-8"
            topics = ", ".join(sorted(self._consumer.subscription()))
            raise RumorwatchError(f"cannot read on in {topics}: {cause}") from None
        self._uncommitted |= {part: records[-1].offset + 1 for part, records in fetched.items()}
        return [
            Message(r.topic, r.partition, r.offset, r.timestamp / 1000, r.value, r.key, r.headers)
            for records in fetched.values()
            for r in records
        ]

    async def commit(self) -> None:
        """Marks every batch so far as read. If that fails, at worst a batch is read twice."""
        try:
            if self._uncommitted:
                await self._consumer.commit(dict(self._uncommitted))
            self._uncommitted.clear()
        except KafkaError as error:
            log.info("offsets are not committed yet: %s", type(error).__name__)

    def on_partitions_revoked(self, revoked: Collection[TopicPartition]) -> None:
        """The batch in hand is finished all the same, and its next owner reads it again.

        Its offsets are dropped: a commit sent now would be refused, and a refusal starts another
        rebalance, which can go on for ever.
        """
        self._uncommitted.clear()

    def on_partitions_assigned(self, assigned: Collection[TopicPartition]) -> None:
        facts = {"partitions": len(assigned), "group": self._group}
        log.info("serving %(partitions)d partitions of group %(group)s", facts, extra=facts)
