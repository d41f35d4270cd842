"""The queue, its live updates, and its export."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from flask import Blueprint, get_template_attribute, render_template, send_file
from flask.typing import ResponseReturnValue
from msgspec import Meta, Struct, structs, to_builtins
from sqlalchemy import Connection

from rumorwatch import output
from rumorwatch.desk import likeness
from rumorwatch.desk.inputs import from_body, from_query
from rumorwatch.desk.services import services
from store import queue, spot_checks
from store.queue import Entry, View
from store.rows import scan

routes = Blueprint("queue", __name__)

_SPOT_CHECK_EVERY = 8  # groups


class _Shown(Struct):
    ids: Annotated[set[str], Meta(max_length=2 * queue.PAGE)]


@routes.get("/")
def page() -> str:
    view = from_query(View)
    with services.database.transaction() as connection:
        ranked, drawn = _listed(connection, view)
        platforms = queue.platforms(connection)
    groups = [[ranked[n] for n in group] for group in likeness.groups([it.text for it in ranked])]
    for number, entry in enumerate(drawn):
        groups.insert(number * _SPOT_CHECK_EVERY + _SPOT_CHECK_EVERY // 2, [entry])
    return render_template(
        "queue.html",
        view=view,
        query=to_builtins(structs.replace(view, page=1)),
        groups=groups,
        more=len(ranked) == queue.PAGE,
        platforms=[(name, name) for name in sorted({*platforms, view.platform} - {""})],
    )


@routes.post("/changes")
def changes() -> ResponseReturnValue:
    """The rows that a page shows, as they are now, and how many more it would show if redrawn.

    It is a POST only because so many ids do not fit in a URL.
    """
    shown = from_body(_Shown).ids
    with services.database.transaction() as connection:
        ranked, drawn = _listed(connection, from_query(View))
        current = queue.entries(connection, shown)
    row = get_template_attribute("parts.html", "row")
    return {
        "rows": [[entry.conversation_id, row(entry)] for entry in current],
        "arrivals": sum(entry.conversation_id not in shown for entry in (*ranked, *drawn)),
    }


@routes.get("/export.csv")
def export() -> ResponseReturnValue:
    query = queue.every_page(from_query(View))
    with TemporaryDirectory() as folder, services.database.transaction() as connection:
        path = Path(folder) / "rumorwatch.csv"
        output.write(path, Entry, scan(connection, query, Entry))
        return send_file(path, as_attachment=True, conditional=False, etag=False)


def _listed(connection: Connection, view: View) -> tuple[list[Entry], list[Entry]]:
    """What the view asks for, and the spot checks to mix in with it unless it is a search."""
    ranked = queue.page(connection, view)
    if view.q or view.platform or view.page > 1 or view.status not in ("open", "flagged"):
        return ranked, []
    drawn = set(spot_checks.waiting(connection)) - {entry.conversation_id for entry in ranked}
    return ranked, queue.entries(connection, drawn)
