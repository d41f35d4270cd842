"""The web application, put together."""

from flask import Flask, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import StrictUndefined
from werkzeug.exceptions import HTTPException

from posts.errors import Outage, RumorwatchError
from rumorwatch.desk import formats, guard
from rumorwatch.desk.access import Access
from rumorwatch.desk.labeller import MAX_NOTE_LENGTH
from rumorwatch.desk.pages import conversation, labels, models, queue
from rumorwatch.desk.services import Services


def create(services: Services, access: Access) -> Flask:
    app = Flask(__name__)
    app.extensions["services"] = services
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.filters.update(formats.FILTERS)
    app.jinja_env.globals["max_note_length"] = MAX_NOTE_LENGTH
    guard.install(app, access)
    for module in (queue, conversation, labels, models):
        app.register_blueprint(module.routes)
    app.register_error_handler(HTTPException, lambda it: _failure(it.description, it.code))
    app.register_error_handler(Outage, lambda it: _failure(str(it), 503))
    app.register_error_handler(RumorwatchError, lambda it: _failure(str(it), 400))
    return app


def _failure(message: str, status: int) -> ResponseReturnValue:
    message = f"{message[:1].upper()}{message[1:].rstrip('.')}."
    if "X-Fragment" in request.headers:
        return message, status, {"Content-Type": "text/plain; charset=utf-8"}
    return render_template("failure.html", message=message, status=status), status
