"""What a request must show: our host name, a known reviewer, and our origin if it writes."""

from hashlib import sha256
from ipaddress import ip_address

from flask import Flask, abort, g, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from rumorwatch.desk.access import Access, Alone, Proxy, Tokens, is_name

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def install(app: Flask, access: Access) -> None:
    @app.before_request
    def admit() -> ResponseReturnValue | None:
        # A stranger's page can point its own name at loopback, and so count as the same origin.
        name = request.host.lower().rsplit(":", not request.host.endswith("]"))[0].strip("[]")
        if name not in access.names:
            abort(400, "The desk does not answer to this host name. Name it with --url.")
        ours = {f"http://{request.host}", access.origin} - {None}
        if request.method not in ("GET", "HEAD") and request.origin not in ours:
            abort(403, "This request came from another site, so it was refused.")
        g.reviewer = _reviewer(access.sign_in)
        if g.reviewer or request.endpoint in ("static", "sign_in"):
            return None
        if request.method != "GET" or "X-Fragment" in request.headers:
            abort(401, "You are signed out. Reload the page to sign in.")
        return redirect(url_for("sign_in"))

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")  # a deleted post must not linger
        return response

    if isinstance(access.sign_in, Tokens):
        _offer_sign_in(app, access.sign_in, secure=(access.origin or "").startswith("https"))


def _reviewer(sign_in: Alone | Tokens | Proxy) -> str | None:
    if isinstance(sign_in, Alone):
        return sign_in.name
    if isinstance(sign_in, Tokens):
        return session.get("reviewer")
    if ip_address(request.remote_addr or "") not in sign_in.network:
        abort(403, "This request did not come through the sign-in proxy.")
    # WSGI reads every header as Latin-1.
    name = request.headers.get(sign_in.header, "").encode("latin-1").decode(errors="replace")
    if not is_name(name):
        abort(403, f"The proxy named no reviewer in {sign_in.header}.")
    return name


def _offer_sign_in(app: Flask, tokens: Tokens, secure: bool) -> None:
    app.config.update(
        # So a restart signs nobody out, and a change to the tokens signs everybody out.
        SECRET_KEY=sha256(repr(sorted(tokens.names.items())).encode()).digest(),
        SESSION_COOKIE_NAME="rumorwatch",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=secure,
    )

    @app.route("/sign-in", methods=["GET", "POST"])
    def sign_in() -> ResponseReturnValue:
        if request.method != "POST":
            return render_template("sign_in.html")
        if not (name := tokens.owner(request.form.get("token", "").strip())):
            return render_template("sign_in.html", refused=True), 401
        session["reviewer"] = name
        return redirect(url_for("queue.page"), 303)

    @app.post("/sign-out")
    def sign_out() -> ResponseReturnValue:
        session.clear()
        return redirect(url_for("sign_in"), 303)
