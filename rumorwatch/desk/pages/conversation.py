"""One conversation: a page of its own, or the pane beside the queue."""

from collections.abc import Iterable

from flask import Blueprint, abort, render_template, request
from msgspec import Struct
from sqlalchemy import Connection

from models.reasons import Reasons
from models.verdict import Verdict
from posts.errors import RumorwatchError
from posts.window import Window
from rumorwatch.desk.inputs import from_query
from rumorwatch.desk.services import services
from store import history, posts, queue, reviews, verdicts
from store.rows import Row

routes = Blueprint("conversation", __name__)


class _Wanted(Struct):
    id: str  # not in the path: an id may be a URL


@routes.get("/conversation")
def page() -> str:
    id_ = from_query(_Wanted).id
    with services.database.transaction() as connection:
        window, verdict = _scored(connection, id_)
        return render_template(
            "thread.html" if "X-Fragment" in request.headers else "conversation.html",
            window=window,
            verdict=verdict,
            entry=_only(queue.entries(connection, [id_])),
            course=history.course(connection, id_),
            labels=[label for label in reviews.standing_on(connection, [id_]) if label.label],
            precedents=services.precedents.like(connection, id_, verdict.text),
        )


@routes.get("/conversation/reasons")
def reasons() -> str:
    """Asked for apart, as they take longer than all the rest: many variants have to be scored."""
    with services.database.transaction() as connection:
        window, verdict = _scored(connection, from_query(_Wanted).id)
    found: Reasons | str
    try:
        found = services.explainer.reasons(window, verdict.model_version)
    except RumorwatchError as error:  # the post can be read and labelled without them
        found = str(error)
    return render_template("reasons.html", reasons=found)


def _scored(connection: Connection, id_: str) -> tuple[Window, Verdict]:
    window = _only(posts.windows(connection, [id_]))
    return window, _only(verdicts.current(connection, [id_]).values())


def _only(found: Iterable[Row]) -> Row:
    if (row := next(iter(found), None)) is None:
        abort(404, "This post has been deleted, or has not arrived.")
    return row
