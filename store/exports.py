"""The tables that can be exported, each with the shape of its rows."""

from datetime import datetime

from msgspec import Struct, defstruct, structs
from sqlalchemy import func, select

from models.verdict import Verdict
from posts.label import Veracity
from store.rows import Query
from store.tables import history, labels, posts, verdicts

Revision = defstruct(
    "Revision", [(it.name, it.type) for it in structs.fields(Verdict) if it.name in history.c]
)


class LabelRow(Struct):
    """As `label --file` and `score --labels` read it."""

    conversation_id: str
    label: str
    labeler: str
    labelled_at: datetime
    note: str | None
    veracity: Veracity | None


class PostRow(Struct):
    id: str
    conversation_id: str | None
    parent_id: str | None
    created_at: datetime | None
    author_id: str | None
    text: str


_label_columns = [
    func.coalesce(labels.c.label, "withdrawn").label(name) if name == "label" else labels.c[name]
    for name in LabelRow.__struct_fields__
]
_post_columns = [
    posts.c.content["text"].as_string().label(name) if name == "text" else posts.c[name]
    for name in PostRow.__struct_fields__
]

EXPORTS: dict[str, tuple[Query, type[Struct]]] = {
    "verdicts": (select(verdicts).order_by(*verdicts.primary_key), Verdict),
    "history": (select(history).order_by(*history.primary_key), Revision),
    "labels": (select(*_label_columns).order_by(labels.c.id), LabelRow),
    "posts": (select(*_post_columns).where(posts.c.content.is_not(None)), PostRow),
}
