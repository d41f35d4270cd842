"""The tables. They name no schema: each transaction sets its own search path."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB

metadata = MetaData()
Id = Text(collation="C")  # sorts as Python does, whatever the database's locale
Time = DateTime(timezone=True)


def _required(name: str, kind: Any, *extras: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, *extras, nullable=False, **options)


def _now(name: str) -> Column[Any]:
    return _required(name, Time, server_default=func.now())


def _judgement() -> list[Column[Any]]:
    return [
        Column("probability", Double),
        _required("label", Text),
        Column("reviewer_label", Text),
        Column("model_probability", Double),
        _required("replies", Integer),
        _required("scores", JSONB),
        _required("shares", JSONB),
        _required("model_version", Text),
        _required("labels_version", BigInteger),
        _required("updated_at", Time),
        Column("previous_label", Text),
        _required("cause", Text),
    ]


posts = Table(
    "posts",
    metadata,
    Column("id", Id, primary_key=True),
    Column("conversation_id", Id),
    Column("parent_id", Id),
    Column("root_id", Id),
    Column("header_id", Id),
    Column("link", Text),
    _required("deleted", Boolean),
    Column("created_at", Time),
    Column("author_id", Id),
    Column("content", JSON),
    Column("original", JSON),
    _required("version", BigInteger),
    _now("stored_at"),
    Index(
        "posts_in_window_order",
        "conversation_id",
        "link",  # so that a window is read without stepping over reposts
        "created_at",
        text("length(id)"),
        "id",
        postgresql_where=text("NOT deleted"),
    ),
    Index("posts_by_author", "author_id", postgresql_where=text("author_id IS NOT NULL")),
    Index("posts_waiting", "stored_at", postgresql_where=text("conversation_id IS NULL")),
    Index(
        "posts_following_a_parent",
        "parent_id",
        postgresql_where=text("parent_id IS NOT NULL AND root_id IS NULL AND header_id IS NULL"),
    ),
)

conversations = Table(
    "conversations",
    metadata,
    Column("id", Id, primary_key=True),
    _required("revision", BigInteger, server_default="0"),
    _required("sent_revision", BigInteger, server_default="0"),
    _required("expired", Boolean, server_default="false"),
    _now("changed_at"),
    Index("conversations_by_age", "changed_at", "id"),
    Index("conversations_unsent", "id", postgresql_where=text("sent_revision < revision")),
)

verdicts = Table(
    "verdicts",
    metadata,
    Column("conversation_id", Id, primary_key=True),
    _required("revision", BigInteger),
    *_judgement(),
    _required("text", Text),
    Column("author", Text),
    Column("platform", Text),
    Column("created_at", Time),
    Index("verdicts_by_probability", text("probability DESC NULLS LAST")),
)

history = Table(
    "history",
    metadata,
    Column("conversation_id", Id, primary_key=True),
    Column("revision", BigInteger, primary_key=True, autoincrement=False),
    *_judgement(),
    Index("history_moved_by_labels", "labels_version", postgresql_where=text("cause = 'label'")),
)

spread = Table(
    "spread",
    metadata,
    Column("conversation_id", Id, primary_key=True),
    _required("replies", BigInteger),
    _required("reposts", BigInteger),
    _required("heat", Double),
    Index("spread_by_heat", "heat"),
)

progress = Table(
    "progress",
    metadata,
    Column("topic", Text, primary_key=True),
    Column("partition", Integer, primary_key=True, autoincrement=False),
    _required("next_offset", BigInteger, server_default="0"),
    _required("counts", JSONB, server_default="{}"),
)

labels = Table(
    "labels",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    _required("conversation_id", Id, index=True),
    Column("label", Text),
    _required("labeler", Text),
    _required("labelled_at", Time),
    Column("note", Text),
    Column("veracity", Text),
    _now("stored_at"),
)

rulings = Table(
    "rulings",
    metadata,
    Column("conversation_id", Id, primary_key=True),
    Column("label", Text),
    Column("labelled_at", Time),
    _required("version", BigInteger, index=True),
    Column("prior_label", Text),
    Column("prior_probability", Double),
    Column("prior_model_version", Text),
    Column("trained_on", Boolean),
)

spot_checks = Table(
    "spot_checks",
    metadata,
    Column("conversation_id", Id, primary_key=True),
    _now("drawn_at"),
)

models = Table(
    "models",
    metadata,
    Column("version", Text, primary_key=True),
    _required("origin", Text),
    _required("file", LargeBinary),
    _now("added_at"),
)

promotions = Table(
    "promotions",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    _required("version", Text, ForeignKey("models.version")),
    _now("promoted_at"),
    Column("rolled_back_at", Time),
)

retrainings = Table(
    "retrainings",
    metadata,
    Column("id", BigInteger, Identity(), primary_key=True),
    _required("model_version", Text),
    _required("labels_version", BigInteger),
    Column("base", Text),
    Column("candidate_version", Text),
    _required("promoted", Boolean),
    _required("reason", Text),
    _required("figures", JSONB),
    _now("decided_at"),
)

rescoring = Table(
    "rescoring",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    _required("generation", BigInteger),
    _required("labels_version", BigInteger),
    _required("finished", Boolean),
    Column("reached_at", Time),
    Column("reached_id", Id),
    _required("rulings_version", BigInteger),
)

forgotten_authors = Table(
    "forgotten_authors",
    metadata,
    Column("id_hash", Text, primary_key=True),
    _now("forgotten_at"),
)

cursors = Table(
    "cursors",
    metadata,
    Column("feed", Text, primary_key=True),
    _required("position", Text),
    _now("saved_at"),
)

watched = Table(
    "watched",
    metadata,
    Column("id", Id, primary_key=True),
    Column("feed", Text, primary_key=True),
    _now("seen_at"),
    Index("watched_by_age", "feed", "seen_at"),
)
