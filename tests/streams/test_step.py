"""The batch step on real Postgres, with faults injected between its stages."""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from posts.decode import decode
from posts.errors import Outage
from posts.threads import Threads
from store import filing, posts, progress, verdicts
from streams import judge
from streams.message import Message
from streams.step import Step
from tests.fiction import deletion, edit, event, post, reply, shuffled_with_repeats, tangles
from tests.harness import assert_agree, scored, write_lines


def batch(messages, partition=0):
    payloads = (json.dumps(it).encode() if isinstance(it, dict) else it for it in messages)
    return [Message("posts", partition, n, 0, value) for n, value in enumerate(payloads)]


class Recorder:
    def __init__(self):
        self.sent, self.rejected = [], []

    def publish(self, verdicts):
        self.sent += verdicts.items()

    def reject(self, rejections):
        self.rejected += rejections


def fail_once(monkeypatch, owner, name):
    """The call does its work, and then the connection drops."""
    real = getattr(owner, name)

    def failing(*arguments, **options):
        monkeypatch.setattr(owner, name, real)
        real(*arguments, **options)
        raise Outage("injected")

    monkeypatch.setattr(owner, name, failing)


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(tangles, st.integers(1, 4))
def test_postgres_holds_the_same_windows_as_memory(site, messages, size):
    site.sql(
        "DELETE FROM posts; DELETE FROM conversations; DELETE FROM verdicts; DELETE FROM history"
    )
    threads = Threads()
    for number, (fields, header) in enumerate(messages, 1):
        threads.add(decode(payload := json.dumps(fields).encode()), header)
        site.inlet.post(payload, conversation_id=header)
        if number % size == 0:
            site.inlet.flush()
    site.inlet.flush()
    with site.database.transaction() as connection:
        stored = posts.windows(connection, list("abcdefg"))
    assert set(stored) == set(threads.windows())
    expected = {window.id: (window.source.text, len(window.replies)) for window in stored}
    assert {id_: (row.text, row.replies) for id_, row in site.rows().items()} == expected


def test_racing_workers_leave_no_reply_waiting(site, tmp_path):
    messages = shuffled_with_repeats(event(12))

    def work(step, share):
        for message in share:
            step.take_posts([message])

    steps = [Step(site.database) for _ in range(3)]
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(work, steps, [batch(messages[n::3], n) for n in range(3)]))
    assert_agree(site.rows(), scored(write_lines(tmp_path / "in.jsonl", messages), tmp_path))
    assert site.sql("SELECT id FROM posts WHERE conversation_id IS NULL") == []


def test_feeding_a_batch_again_changes_nothing(site):
    step, messages = Step(site.database, outlet := Recorder()), batch(event(5))
    tables = [f"SELECT * FROM {name}" for name in ("posts", "conversations", "history", "progress")]
    step.take_posts(messages)
    before = [site.sql(query) for query in tables], list(outlet.sent)
    step.take_posts(messages)
    assert ([site.sql(query) for query in tables], outlet.sent) == before


@pytest.mark.parametrize(
    ("owner", "stage"),
    [
        (filing, "file"),
        (verdicts, "revise"),
        (progress, "count"),
        (Recorder, "reject"),
        (Recorder, "publish"),
    ],
)
def test_a_failure_after_any_stage_loses_nothing_and_counts_once(site, monkeypatch, owner, stage):
    messages = batch([post("s"), b"junk", reply("r", "s")])
    fail_once(monkeypatch, owner, stage)
    with pytest.raises(Outage):
        Step(site.database, Recorder()).take_posts(messages)
    Step(site.database, outlet := Recorder()).take_posts(messages)
    assert [(row.replies, row.revision) for row in site.rows().values()] == [(1, 1)]
    assert dict(outlet.sent) == site.rows()
    assert [rejection.message.value for rejection in outlet.rejected] == [b"junk"]
    assert site.status()["messages"] == {"posts": {"applied": 2, "rejected": 1}}


def test_a_sender_that_lost_its_locks_sends_the_latest_revision_again(site, monkeypatch):
    slow, other = Step(site.database, late := Recorder()), Step(site.database, Recorder())
    fail_once(monkeypatch, Recorder, "publish")
    with pytest.raises(Outage):
        slow.take_posts(batch([post("s")]))
    other.take_posts(batch([reply("r", "s")], partition=1))
    slow.tend()
    assert [verdict.revision for _, verdict in late.sent] == [1, 2]


def test_a_post_that_breaks_the_scorer_is_rejected_alone(site, monkeypatch):
    def fragile(windows, *arguments, real=judge.score):
        if any(window.id == "poison" for window in windows):
            raise ValueError
        return real(windows, *arguments)

    monkeypatch.setattr(judge, "score", fragile)
    messages = batch([post("a"), b"junk", post("poison"), post("b"), post("c")])
    Step(site.database, outlet := Recorder()).take_posts(messages)
    assert site.rows().keys() == {"a", "b", "c"}
    assert [rejection.message for rejection in outlet.rejected] == messages[1:3]
    assert site.status()["messages"] == {"posts": {"applied": 3, "rejected": 2}}


def test_history_shows_each_change_to_the_window_and_no_other(site):
    site.send(post("s"))
    site.send(*(reply(f"r{n}", "s", minute=n) for n in range(1, 21)))
    site.send(reply("r21", "s", minute=21))
    site.send(edit("s", "What a lovely morning for a walk with the dog"))
    site.send(deletion("r1"), deletion("r2"))
    history = site.sql("SELECT revision, replies, label, previous_label FROM history ORDER BY 1")
    assert [row[:2] for row in history] == [(1, 0), (2, 20), (3, 20), (4, 19)]
    assert [row[3] for row in history] == [None, *(row[2] for row in history[:-1])]


def test_a_chain_that_arrives_backwards_is_adopted_when_its_source_comes(site):
    site.send(*(reply(str(n), str(n - 1), minute=n) for n in range(3_000, 0, -1)))
    assert site.status()["waiting_posts"] == 3_000
    site.send(post("0"))
    assert (site.rows()["0"].replies, site.status()["waiting_posts"]) == (20, 0)


def test_a_threshold_applies_to_new_and_to_stored_verdicts(site):
    site.send(post("old"))
    for threshold, label in ((0, "rumor"), (1, "non-rumor")):
        Step(site.database, threshold=threshold).take_posts(batch([post(f"new{threshold}")]))
        assert site.rows()[f"new{threshold}"].label == label
        site.run("rescore", "--threshold", threshold)
        assert {row.label for row in site.rows().values()} == {label}


def test_a_value_that_postgres_refuses_and_a_label_from_the_far_future_are_rejected(
    site, monkeypatch
):
    monkeypatch.setattr("posts.fields.MAX_ID_BYTES", 10**6)
    step = Step(site.database, outlet := Recorder())
    step.take_posts(batch([post(random.Random(0).randbytes(9_000).hex()), post("good")]))
    step.take_labels([Message("labels", 0, 0, 1e15, b'{"conversation_id": "good", "label": 1}')])
    assert site.rows().keys() == {"good"}
    assert [rejection.message.topic for rejection in outlet.rejected] == ["posts", "labels"]


def test_a_promotion_that_is_rolled_back_during_a_pass_leaves_no_trace(site, monkeypatch):
    monkeypatch.setattr("store.rescoring.CHUNK", 2)
    step = Step(site.database)
    step.take_posts(batch(post(f"s{n}") for n in range(9)))
    before = site.rows()
    step.tend()
    site.run("models", "weights", "text=5")
    step.tend()
    site.run("models", "rollback")
    site.send()
    assert_agree(site.rows(), before)


def test_a_link_that_still_waits_rewrites_nothing_below_it(site):
    for number in range(30, 0, -1):
        site.send(reply(str(number), str(number - 1)))
    assert site.sql("SELECT max(version) FROM posts") == [(2,)]


def test_a_shuffled_chain_is_placed_whole(site):
    chain = shuffled_with_repeats([post("0"), *(reply(str(n + 1), str(n)) for n in range(600))])
    for start in range(3):
        site.send(*chain[start::3])
    assert site.sql("SELECT total_replies FROM spreading") == [(600,)]


def test_a_reply_is_stored_without_its_authors_profile(site):
    author = {"author_id": "a", "author_handle": "quill", "author_followers": 7}
    site.send(post("s", **author), reply("r", "s", **author))
    assert dict(site.sql("SELECT id, content->'author' FROM posts")) == {
        "s": {"id": "a", "handle": "quill", "followers": 7},
        "r": {"id": "a", "handle": "quill"},
    }


def test_a_post_that_turns_out_to_be_a_source_has_its_profile(site):
    for number in range(8):  # enough that a hash would pick the wrong version of one
        message = reply(f"s{number}", "unknown", author_id="a", author_followers=7)
        site.send(message)
        site.send(message, conversation_id=message["id"])
    assert [v.scores["author"] is None for v in site.rows().values()] == [False] * 8
