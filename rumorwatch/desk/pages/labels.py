"""Taking a decision, and saying what came of it."""

from datetime import datetime
from typing import Annotated

from flask import Blueprint, g, render_template
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct, to_builtins

from rumorwatch.desk.inputs import from_body
from rumorwatch.desk.labeller import Choice
from rumorwatch.desk.services import services
from store import history, queue, rescoring, reviews

routes = Blueprint("labels", __name__)

_A_GROUP = Meta(min_length=1, max_length=queue.PAGE)


class _Decision(Struct):
    choices: Annotated[list[Choice], _A_GROUP]


class _Sent(Struct):
    ids: Annotated[list[str], _A_GROUP]
    at: Annotated[datetime, Meta(tz=True)]


@routes.post("/labels")
def send() -> ResponseReturnValue:
    return to_builtins(services.labeller.send(g.reviewer, from_body(_Decision).choices))


@routes.post("/labels/effect")
def effect() -> ResponseReturnValue:
    sent = from_body(_Sent)
    with services.database.transaction() as connection:
        version = reviews.applied_as(connection, sent.ids, g.reviewer, sent.at)
        last = rescoring.latest(connection)
        moves = history.moves(connection, version, but=sent.ids) if version else []
    settled = bool(version and last and last.finished and last.labels_version >= version)
    html = render_template("effect.html", applied=bool(version), settled=settled, moves=moves)
    return {"settled": settled, "html": html}
