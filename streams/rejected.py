"""Reading the rejected topic, and sending its messages back."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from kafka import KafkaConsumer, OffsetAndMetadata, TopicPartition
from msgspec import Struct

from streams import topics
from streams.cluster import CONNECT_TIMEOUT_MS, Cluster
from streams.message import CONVERSATION_HEADER
from streams.producer import Producer


class Rejected(Struct):
    origin: str  # topic:partition:offset
    reason: str
    value: bytes | None
    key: str | None
    conversation_id: str | None
    is_cut: bool


def pending(cluster: Cluster) -> Iterator[Rejected]:
    """Those that have not been sent back."""
    with _backlog(cluster) as (rejections, _, _):
        yield from rejections


def resend(cluster: Cluster) -> tuple[int, int]:
    """Returns how many went back to their topics, and how many could not."""
    sent = left = 0
    with _backlog(cluster) as (rejections, consumer, ends):
        with Producer(cluster) as producer:
            for it in rejections:
                topic = it.origin.partition(":")[0]
                if topic not in (*cluster.inputs, cluster.labels):
                    topic = cluster.posts
                if it.is_cut:
                    left += 1
                else:
                    producer.post(it.value, it.key or "", it.conversation_id, topic)
                    sent += 1
        consumer.commit({part: OffsetAndMetadata(end, "", -1) for part, end in ends.items()})
    return sent, left


@contextmanager
def _backlog(
    cluster: Cluster,
) -> Iterator[tuple[Iterator[Rejected], KafkaConsumer, dict[TopicPartition, int]]]:
    topics.require(cluster, [cluster.rejected])
    with cluster.explained():
        consumer = KafkaConsumer(
            **cluster.connection(),
            bootstrap_timeout_ms=CONNECT_TIMEOUT_MS,
            group_id=f"{cluster.posts_group}.rejected",
            enable_auto_commit=False,
            auto_offset_reset="earliest",
        )
        with closing(consumer):
            numbers = consumer.partitions_for_topic(cluster.rejected)
            consumer.assign(parts := [TopicPartition(cluster.rejected, n) for n in numbers])
            # What is rejected again lands past these ends, and waits for the next run.
            ends = consumer.end_offsets(parts)
            yield _read(consumer, ends), consumer, ends


def _read(consumer: KafkaConsumer, ends: dict[TopicPartition, int]) -> Iterator[Rejected]:
    seen = set()  # a rejection is delivered at least once
    while any(consumer.position(part) < end for part, end in ends.items()):
        for part, records in consumer.poll(200).items():
            for record in records:
                headers = {
                    name: (raw or b"").decode(errors="replace") for name, raw in record.headers
                }
                origin = headers.get("origin", "")
                if record.offset < ends[part] and origin not in seen:
                    seen.add(origin)
                    key = record.key.decode(errors="replace") if record.key else None
                    reason, conversation = (
                        headers.get("reason", ""),
                        headers.get(CONVERSATION_HEADER),
                    )
                    yield Rejected(
                        origin, reason, record.value, key, conversation, "cut-from" in headers
                    )
