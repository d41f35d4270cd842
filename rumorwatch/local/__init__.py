"""Real Postgres and real Kafka on loopback, with no Docker and no root."""

from rumorwatch.local.kafka import Kafka
from rumorwatch.local.postgres import Postgres

__all__ = ["Kafka", "Postgres"]
