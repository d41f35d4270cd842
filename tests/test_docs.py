"""The manual's commands, SQL and links are real."""

import re
import shlex
from datetime import UTC, datetime
from pathlib import Path

import pytest
import typer

from models.verdict import Verdict
from posts.label import Label
from rumorwatch.cli import app
from tests.fiction import event, post

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)


def test_every_query_in_the_manual_finds_something(site):
    site.send(*event(10), post("quiet", "What a lovely morning for a walk with the dog"))
    site.inlet.label(Label("quiet", "rumor", "reviewer", datetime.now(UTC)))
    site.send()
    queries = [query for page in PAGES for query in blocks(page, "sql")]
    assert len(queries) > 5
    for query in queries:
        assert site.sql(query.replace("rumorwatch.", "").replace(":", r"\:")), query


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_flag_exists(page):
    script = "\n".join(blocks(page, "sh")).replace("\\\n", " ")
    for line in re.findall(r"^(?:\S*/)?rumorwatch (.*)", script, re.MULTILINE):
        command, words = typer.main.get_command(app), shlex.split(line, comments=True)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        known = {flag for it in command.params for flag in (*it.opts, *it.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", it).lower().replace(" ", "-") for it in headings
            ]


def test_every_field_of_a_verdict_is_described():
    page = (ROOT / "docs" / "topics.md").read_text()
    assert all(f"`{field}`" in page for field in Verdict.__struct_fields__)
