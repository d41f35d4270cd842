"""One conversation: a page of its own, or the pane beside the queue."""

from flask import Blueprint, abort, render_template, request
from msgspec import Struct

from models.reasons import Reasons
from posts.errors import RumorwatchError
from rumorwatch.desk.inputs import from_query
from rumorwatch.desk.services import services
from store import history, posts, queue, reviews, verdicts

routes = Blueprint("conversation", __name__)


class _Wanted(Struct):
    id: str  # not in the path: an id may be a URL


@routes.get("/conversation")
def page() -> str:
    id_ = from_query(_Wanted).id
    with services.database.transaction() as connection:
        found = (
            posts.windows(connection, [id_]),
            queue.entries(connection, [id_]),
            list(verdicts.current(connection, [id_]).values()),
        )
        if not all(found):
            abort(404, "This post has been deleted, or has not arrived.")
        (window,), (entry,), (verdict,) = found
        course = history.course(connection, id_)
        labels = [label for label in reviews.standing_on(connection, [id_]) if label.label]
        precedents = services.precedents.like(connection, id_, verdict.text)
    reasons: Reasons | str
    try:
        reasons = services.explainer.reasons(window, verdict.model_version)
    except RumorwatchError as error:  # the post can be read and labelled without them
        reasons = str(error)
    return render_template(
        "thread.html" if "X-Fragment" in request.headers else "conversation.html",
        window=window,
        entry=entry,
        verdict=verdict,
        course=course,
        labels=labels,
        precedents=precedents,
        reasons=reasons,
    )
