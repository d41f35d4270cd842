"""Everything that rumorwatch writes to Kafka goes through this one producer and partitioner."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

from kafka import KafkaProducer
from kafka.errors import KafkaError
from msgspec import json

from models.verdict import Verdict
from posts.label import Label
from streams.cluster import CONNECT_TIMEOUT_MS, Cluster
from streams.message import CONVERSATION_HEADER, MAX_VALUE_BYTES, Rejection

_MAX_KEY_BYTES = 10_000
_MAX_IN_FLIGHT = 5_000  # the library's own buffer has no bound


class Producer:
    """What was sent is safe only once `flush` has returned. Leaving a `with` block flushes."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._pending: list[Any] = []
        with cluster.explained():
            self._producer = KafkaProducer(
                **cluster.connection(),
                bootstrap_timeout_ms=CONNECT_TIMEOUT_MS,
                allow_auto_create_topics=False,
                batch_size=256 * 1024,
                linger_ms=20,
                metrics_enabled=False,
                reconnect_backoff_max_ms=1_000,
                # Less than a transaction may sit idle, as verdicts are sent while rows are locked.
                request_timeout_ms=10_000,
                delivery_timeout_ms=20_000,
                max_block_ms=20_000,
            )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None:
                self.flush()
        finally:
            self._producer.close(timeout=1)

    def post(
        self,
        payload: bytes | None,
        key: str | None = None,
        conversation_id: str | None = None,
        topic: str | None = None,
    ) -> None:
        headers = {CONVERSATION_HEADER: conversation_id} if conversation_id else {}
        self._send(
            topic or self._cluster.posts, None if key is None else key.encode(), payload, headers
        )

    def label(self, label: Label) -> None:
        self._send(self._cluster.labels, label.conversation_id.encode(), json.encode(label), {})

    def publish(self, verdicts: Mapping[str, Verdict | None]) -> None:
        for id_, verdict in verdicts.items():
            value = json.encode(verdict) if verdict else None
            self._send(self._cluster.verdicts, id_.encode(), value, {})
        self.flush()

    def reject(self, rejections: Sequence[Rejection]) -> None:
        for rejection in rejections:
            message, value = rejection.message, rejection.message.value
            headers = {
                "reason": rejection.reason[:1_000],
                "origin": f"{message.topic}:{message.partition}:{message.offset}",
            }
            if conversation := dict(message.headers).get(CONVERSATION_HEADER):
                headers[CONVERSATION_HEADER] = conversation[:1_000].decode(errors="replace")
            if value and len(value) > MAX_VALUE_BYTES:
                headers["cut-from"], value = str(len(value)), value[:MAX_VALUE_BYTES]
            key = (message.key or b"")[:_MAX_KEY_BYTES]  # Kafka needs a key where there's no value
            self._send(self._cluster.rejected, key, value, headers)
        self.flush()

    def flush(self) -> None:
        pending, self._pending = self._pending, []
        if pending:
            with self._cluster.explained():
                self._producer.flush()
                for future in pending:
                    future.get()  # the library's `flush` is silent about what failed

    def _send(
        self, topic: str, key: bytes | None, value: bytes | None, headers: Mapping[str, str]
    ) -> None:
        encoded = [(name, text.encode(errors="replace")) for name, text in headers.items()]
        try:
            self._pending.append(self._producer.send(topic, value, key, encoded))
        except KafkaError:
            with self._cluster.explained():  # too slow to enter for every message
                raise
        if len(self._pending) >= _MAX_IN_FLIGHT:
            self.flush()
