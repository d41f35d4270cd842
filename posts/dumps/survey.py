"""What a dump holds, for a person or a program to look over before using it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from posts.dumps.corpus import Corpus

SHOWN = 10  # lines in any one list


def survey(corpus: Corpus) -> dict[str, Any]:
    sources = [window.source for window in corpus.windows]
    posts = [*sources, *(reply for window in corpus.windows for reply in window.replies)]
    times = [post.created_at for post in posts if post.created_at]
    rumors = sum(corpus.labels.values())
    return {
        "messages": corpus.messages,
        "sources": corpus.sources,
        "replies": corpus.replies,
        "replies_in_windows": len(posts) - len(sources),
        "reposts": corpus.reposts,
        "edits": corpus.edits,
        "deletions": corpus.deletions,
        "repeats": corpus.repeats,
        "waiting": corpus.waiting,
        "rumors": rumors,
        "non_rumors": len(corpus.labels) - rumors,
        "disputed": corpus.disputed,
        "first": min(times).isoformat(timespec="seconds") if times else None,
        "last": max(times).isoformat(timespec="seconds") if times else None,
        "events": _tally(corpus.events.values()),
        "languages": _tally(post.language or "unknown" for post in sources),
        "sources_without": {
            "text": sum(not post.text.strip() for post in sources),
            "an author": sum(not post.author for post in sources),
            "a time": sum(not post.created_at for post in sources),
        },
        "skipped": dict(corpus.skipped.most_common()),
        "rejected": [rejection._asdict() for rejection in corpus.rejected],
        "unread": corpus.unread,
    }


def describe(corpus: Corpus) -> str:
    # Names and reasons quote the dump, whose control characters must not reach a terminal.
    lines = _lines(survey(corpus))
    return "\n".join("".join(c if c.isprintable() else "?" for c in line) for line in lines)


def _lines(facts: dict[str, Any]) -> Iterator[str]:
    def line(name: str, remark: str = "") -> str:
        value = facts[name]
        count = len(value) if isinstance(value, list) else value
        return f"{name:<10}{count:>10,}  {remark if count else ''}".rstrip()

    labelled = facts["rumors"] + facts["non_rumors"]
    classes = f"{facts['rumors']:,} rumor, {facts['non_rumors']:,} non-rumor"
    yield line("messages", f"from {facts['first']} to {facts['last']}" if facts["first"] else "")
    yield line("sources", f"{classes}, {facts['sources'] - labelled:,} unlabelled")
    yield line("replies", f"{facts['replies_in_windows']:,} inside a window")
    yield line("reposts")
    yield line("edits")
    yield line("deletions")
    yield line("repeats", "have the id of an earlier message, and count once")
    yield line("waiting", "have no source post in the dump, and are not scored")
    skipped = facts["skipped"]
    yield f"{'skipped':<10}{sum(skipped.values()):>10,}  {_listed(skipped)}".rstrip()
    yield line("rejected")
    reasons = _tally(rejection["reason"] for rejection in facts["rejected"])
    first = {rejection["reason"]: rejection["origin"] for rejection in facts["rejected"][::-1]}
    yield from _indented([f"{n:,} × {why} ({first[why]})" for why, n in reasons.items()])
    if facts["disputed"]:
        yield line("disputed", "are labelled both ways, and count as unlabelled")
        yield from _indented(facts["disputed"])
    if facts["unread"]:
        yield line("unread", "files are in no known format")
        yield from _indented(facts["unread"])
    yield ""
    for name in ("events", "languages", "sources_without"):
        if listed := _listed(facts[name]):
            yield f"{name.replace('_', ' ').capitalize()}: {listed}"


def _tally(names: Iterable[str]) -> dict[str, int]:
    return dict(Counter(names).most_common())


def _listed(counts: Mapping[str, int]) -> str:
    return ", ".join(_shortened([f"{name} ({n:,})" for name, n in counts.items() if n]))


def _indented(items: list[str]) -> list[str]:
    return [f"    {item}" for item in _shortened(items)]


def _shortened(items: list[str]) -> list[str]:
    return items if len(items) <= SHOWN else [*items[:SHOWN], f"and {len(items) - SHOWN:,} more"]
