"""Creating the topics, and measuring how far the workers are behind."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager

from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import OffsetSpec

from posts.errors import RumorwatchError
from streams.cluster import CONNECT_TIMEOUT_MS, Cluster

_DAY_MS = 24 * 60 * 60 * 1000
_COMMON = {"segment.ms": str(_DAY_MS)}
# Both are finite, so that the bytes of a deleted post leave Kafka too.
_EXPIRING = _COMMON | {"cleanup.policy": "delete", "retention.ms": str(7 * _DAY_MS)}
_COMPACTED = _COMMON | {"cleanup.policy": "compact", "max.compaction.lag.ms": str(7 * _DAY_MS)}


def create(cluster: Cluster, partitions: int = 6) -> list[str]:
    """Creates those that are missing, and returns their names."""
    wanted = {
        **dict.fromkeys(cluster.inputs, (partitions, _EXPIRING)),
        cluster.verdicts: (partitions, _COMPACTED),
        cluster.labels: (1, _EXPIRING),
        cluster.rejected: (1, _EXPIRING),
    }
    with _admin(cluster) as client:
        existing = client.list_topics()
        copies = min(3, len(client.describe_cluster()["brokers"]))
        missing = {
            name: {"num_partitions": count, "replication_factor": copies, "configs": configs}
            for name, (count, configs) in wanted.items()
            if name not in existing
        }
        if missing:
            client.create_topics(missing, wait_for_metadata=True)
    return list(missing)


def require(cluster: Cluster, names: Collection[str]) -> None:
    with _admin(cluster) as client:
        _require(client, names)


def lag(cluster: Cluster) -> dict[str, int]:
    """For each topic that the workers read, how many of its messages they have not finished."""
    groups = {cluster.posts_group: cluster.inputs, cluster.labels_group: (cluster.labels,)}
    behind: Counter[str] = Counter()
    with _admin(cluster) as client:
        for group, names in groups.items():
            done = client.list_group_offsets(group)[group]
            starts = _offsets(client, names, OffsetSpec.EARLIEST)
            for part, end in _offsets(client, names, OffsetSpec.LATEST).items():
                behind[part.topic] += end - max(
                    starts[part], done[part].offset if part in done else 0
                )
    return dict(behind)


def ends(cluster: Cluster) -> dict[TopicPartition, int]:
    with _admin(cluster) as client:
        return _offsets(client, [*cluster.inputs, cluster.labels], OffsetSpec.LATEST)


def _offsets(
    client: KafkaAdminClient, names: Collection[str], which: OffsetSpec
) -> dict[TopicPartition, int]:
    _require(client, names)
    wanted = {
        TopicPartition(topic["name"], partition["partition_index"]): which
        for topic in client.describe_topics(list(names))
        for partition in topic["partitions"]
    }
    return {part: found.offset for part, found in client.list_partition_offsets(wanted).items()}


def _require(client: KafkaAdminClient, names: Collection[str]) -> None:
    if missing := sorted(set(names) - set(client.list_topics())):
        raise RumorwatchError(f"Kafka has no topic {', '.join(missing)}: run `rumorwatch migrate`")


@contextmanager
def _admin(cluster: Cluster) -> Iterator[KafkaAdminClient]:
    with cluster.explained():
        client = KafkaAdminClient(**cluster.connection(), bootstrap_timeout_ms=CONNECT_TIMEOUT_MS)
        with closing(client):
            yield client
