import os
import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from rumorwatch.demo.shared_inlet import SharedInlet
from rumorwatch.desk import app
from rumorwatch.desk.access import Access, Alone
from rumorwatch.desk.server import serving
from rumorwatch.desk.services import Services

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_MS = 60_000  # it only stops a hung test
ALONE = Access(Alone("reviewer-1"))


@pytest.fixture
def services(site):
    site._inlet = SharedInlet(site.inlet)
    return Services(site.database, site.inlet)


@pytest.fixture
def connect(services):
    """Makes a client with no browser, whose writes come from the desk's own origin."""

    def client(access=ALONE):
        made = app.create(services, access).test_client()
        made.environ_base["HTTP_ORIGIN"] = "http://localhost"
        return made

    return client


@pytest.fixture
def client(connect):
    return connect()


@pytest.fixture
def serve(services):
    with ExitStack() as stack:
        yield lambda access=ALONE: stack.enter_context(serving(services, access))


# For one module only: Playwright's event loop would get in the way of other tests' own.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if not program:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("needs chromium on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def visit(browser, serve):
    """Opens an address in a browser of its own. A script's error fails the test."""
    errors = []

    def open_page(address):
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", errors.append)
        page.on("console", lambda it: "Content Security" in it.text and errors.append(it.text))
        page.goto(address)
        return page

    yield open_page
    for context in browser.contexts:
        context.close()
    assert errors == []
