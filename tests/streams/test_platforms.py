"""The live platforms' payloads, through the batch step and through a worker."""

import json
from collections import Counter

import pytest

from posts import dumps
from tests import fiction, platforms
from tests.harness import assert_agree, run, scored, write_lines

EACH = [platforms.X(), platforms.BlueskyV2(), platforms.Mastodon()]
STORIES = [message for platform in EACH for message in platforms.story(platform)]
ORDERS = {
    "in order": [[message] for message in STORIES],
    "reversed": [[message] for message in STORIES[::-1]],
    "shuffled": [[message] for message in fiction.shuffled_with_repeats(STORIES, 1)],
    "one batch": [fiction.shuffled_with_repeats(STORIES, 2)],
}


@pytest.mark.parametrize("order", ORDERS)
def test_aliases_reposts_and_deleted_accounts_hold_in_any_order(site, order):
    for batch in ORDERS[order]:
        site.send(*batch)
    assert_agree(site.rows(), scored(write_lines(site.folder / "all.jsonl", STORIES), site.folder))
    spread = site.sql("SELECT conversation_id, replies, total_replies, reposts FROM spreading")
    expected = [row for it in EACH for row in ((it.id(1), 3, 3, 1), (it.id(8), 0, 0, 0))]
    assert sorted(spread) == sorted(expected)
    for gone in ("town library", "ferry at Quillport", "Awful news"):
        assert site.mentions(gone) == []


def expected_fate(payload):
    """Worked out from the raw JSON, with no help from the readers."""
    try:
        message = json.loads(payload)
    except ValueError:
        return "rejected"  # the recording's last line is cut off
    what = message["commit"]["collection"] if "commit" in message else message.get("kind")
    reason = {
        "app.bsky.feed.like": "like",
        "app.bsky.graph.follow": "follow",
        "app.bsky.graph.block": "block",
        "app.bsky.actor.status": "other record",
        "fm.teal.alpha.actor.status": "other record",
        "identity": "identity event",
        "account": "account status",
    }.get(what)
    return f"skipped: {reason}" if reason else "applied"


def test_every_recorded_payload_is_applied_or_skipped_for_the_right_reason(stream, shared_data):
    dump = shared_data / "live-formats.tar.xz"
    fates = Counter(expected_fate(entry.payload) for entry in dumps.read(dump))
    assert (fates.total(), fates["applied"], fates["rejected"]) == (269, 149, 1)

    checked = json.loads(run("check", dump, "--json"))
    skipped = {f"skipped: {reason}": count for reason, count in checked["skipped"].items()}
    assert skipped == {fate: count for fate, count in fates.items() if "skipped" in fate}
    assert (len(checked["rejected"]), checked["sources"], checked["reposts"]) == (1, 62, 130)

    stream.start_worker()
    stream.run("replay", dump)
    stream.drain()
    counted = sum((Counter(it) for (it,) in stream.sql("SELECT counts FROM progress")), Counter())
    assert counted == fates
    assert_agree(stream.rows(), scored(dump, stream.folder))
    stream.assert_topic_agrees()
