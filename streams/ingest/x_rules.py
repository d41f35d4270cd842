"""A watch in X's query language, and keeping the app's stream rules equal to it."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Raw, Struct

from posts.errors import RumorwatchError
from streams.ingest.watch import Watch
from streams.ingest.web import Web

MAX_QUERY = 512  # the shortest limit on a rule or a search, at any level of access
ONLY_REPOSTS, NO_REPOSTS = " is:retweet", " -is:retweet"
_PATH = "2/tweets/search/stream/rules"


class _Rule(Struct):
    id: str
    value: str
    tag: str | None = None


class _Answer(Struct):
    data: list[_Rule] | None = None
    errors: list[Raw] | None = None


def queries(watch: Watch) -> list[str]:
    """Together they find the watch's sources and the reposts of those."""
    if bad := sorted(name for name in watch.accounts if not re.fullmatch(r"\w+", name, re.ASCII)):
        raise RumorwatchError(f"{bad[0]!r} is not the name or the id of an account on X")
    terms = [_term(keyword) for keyword in watch.keywords]
    terms += [f"{how}:{name}" for name in sorted(watch.accounts) for how in ("from", "retweets_of")]
    languages = " OR ".join(f"lang:{tag}" for tag in watch.languages)
    suffix = f" ({languages}) -is:reply" if languages else " -is:reply"
    room = MAX_QUERY - len(suffix) - len(NO_REPOSTS)
    return [group + suffix for group in any_of(terms, room)]


def any_of(terms: Sequence[str], room: int) -> Iterator[str]:
    """As few bracketed alternatives as hold all the terms."""
    group = ""
    for term in terms:
        if len(f"({term})") > room:
            raise RumorwatchError(f"{term[:40]}… is too long for X")
        if group and len(f"({group} OR {term})") > room:
            yield f"({group})"
            group = ""
        group = f"{group} OR {term}" if group else term
    if group:
        yield f"({group})"


async def install(web: Web, wanted: Sequence[str], tag: str) -> None:
    """Rules with another tag are someone else's, and are left alone."""
    rules = (await web.page(_PATH, {}, _Answer)).data or []
    stale = [rule.id for rule in rules if rule.tag == tag and rule.value not in wanted]
    present = {rule.value for rule in rules}
    new = [{"value": value, "tag": tag} for value in wanted if value not in present]
    for change in filter(None, (stale and {"delete": {"ids": stale}}, new and {"add": new})):
        answer = await web.page(_PATH, {}, _Answer, body=change)
        errors = [bytes(error).decode(errors="replace") for error in answer.errors or ()]
        # A request that was repeated may find its rules already there.
        if errors := [error for error in errors if "DuplicateRule" not in error]:
            raise RumorwatchError(f"X refused the watch: {web.quoted(errors[0])}")


def _term(keyword: str) -> str:
    if re.fullmatch(r"[#@$]\w+", keyword):
        return keyword
    return '"{}"'.format(keyword.replace("\\", "\\\\").replace('"', '\\"'))
