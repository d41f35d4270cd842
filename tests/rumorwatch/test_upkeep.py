"""The registry, retraining, live accuracy, export, purge and forget, on real Postgres."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from threading import Barrier

import pandas as pd
import pytest

from models import file
from models.candidate import Decision
from posts import dumps
from posts.errors import RumorwatchError
from posts.label import Label
from rumorwatch import retraining
from tests.fiction import deletion, event, post, reply
from tests.harness import assert_agree, run, scored, write_lines

CHATTER = "What a lovely morning for a walk with the dog"


def label(site, id_, label):
    site.inlet.label(Label(id_, label, "reviewer", datetime.now(UTC)))
    site.inlet.flush()


def age(site, interval):
    site.sql(f"UPDATE conversations SET changed_at = changed_at - interval '{interval}'")
    site.sql(f"UPDATE posts SET stored_at = stored_at - interval '{interval}'")


def test_an_overridden_weight_is_a_new_version_that_reaches_recent_verdicts(site):
    site.send(post("old"))
    age(site, "25 hours")
    site.send(post("new"))
    before = site.rows()
    member = max(file.load().members, key=lambda name: abs(before["new"].shares.get(name, 0)))
    assert member in site.run("models", "weights")
    site.run("models", "weights", f"{member}=0")
    site.send()
    rows = site.rows()
    assert (rows["new"].shares[member], rows["new"].cause) == (0, "model")
    assert rows["old"] == before["old"]
    assert f"* {rows['new'].model_version}" in site.run("models", "list")

    assert "Revised 1" in site.run("rescore")
    assert site.rows()["old"].probability == rows["new"].probability
    site.run("models", "rollback")
    site.run("rescore")
    assert_agree(site.rows(), before)
    site.run("models", "promote", rows["new"].model_version)
    assert site.status()["model_version"] == rows["new"].model_version


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("models rollback", "none to go back to"),
        ("models promote abc", "no model abc"),
        ("models weights nobody=1", "no member"),
        ("models weights text", "should look like"),
        ("explain nothing", "no conversation"),
        ("forget --author @Memoirist", "give the author's id, 42"),
        ("purge --retention 6m", "add --yes"),
    ],
)
def test_a_mistake_is_named(site, command, cause):
    site.send(post("s", author_id="42", author_handle="memoirist"))
    with pytest.raises(RumorwatchError, match=cause):
        site.run(*command.split())


def test_a_label_reaches_its_own_conversation_at_any_age_and_a_pass_spans_chunks(site, monkeypatch):
    monkeypatch.setattr("store.rescoring.CHUNK", 2)
    site.send(post("old", CHATTER))
    age(site, "3 days")
    site.send(*(post(f"copy{n}", CHATTER) for n in range(7)))
    label(site, "old", "rumor")
    assert {(row.label, row.cause) for row in site.rows().values()} == {("rumor", "label")}


def test_two_retrainings_at_once_promote_one_model(site, monkeypatch):
    both_running, weights = Barrier(2), iter([0.1, 0.2])

    def propose(current, *_):
        candidate = current.with_weights({"author": next(weights)})
        both_running.wait(60)
        return Decision(candidate, True, "It passed.", {})

    monkeypatch.setattr(retraining, "propose", propose)
    with ThreadPoolExecutor(2) as pool:
        said = sorted(pool.map(retraining.retrain, [site.database] * 2))
    assert [line.split()[0] for line in said] == ["Kept", "Promoted"]
    assert site.sql("SELECT (SELECT count(*) FROM models), count(*) FROM promotions") == [(2, 2)]


def test_a_retraining_that_dies_at_its_last_write_leaves_nothing(site, monkeypatch):
    def die(*_):
        raise SystemExit

    candidate = file.load().with_weights({"author": 0.1})
    monkeypatch.setattr(retraining, "propose", lambda *_: Decision(candidate, True, "Passed.", {}))
    monkeypatch.setattr("store.retrainings.record", die)
    with pytest.raises(SystemExit):
        retraining.retrain(site.database)
    assert site.sql("SELECT (SELECT count(*) FROM models), count(*) FROM promotions") == [(1, 1)]


def test_live_accuracy_takes_the_verdict_before_its_label_and_no_training_post(site, tmp_path):
    known = [post(f"k{n}", f"{CHATTER} {n}", label=0) for n in range(10)]
    known += [post(f"r{n}", f"BREAKING: reports of {n} fires", label=1) for n in range(10)]
    run(
        "train",
        write_lines(tmp_path / "in.jsonl", known),
        "--preset=light",
        "--out",
        tmp_path / "m",
    )
    site.run("models", "add", tmp_path / "m", "--promote")
    label(site, "early", "rumor")
    site.send(known[0], post("early", "Unheard of"), post("right", f"{CHATTER} today"))
    label(site, "k0", "non-rumor")
    label(site, "right", "non-rumor")
    site.send(post("wrong", "A lovely walk this morning"))
    label(site, "wrong", "rumor")
    assert site.rows()["early"].reviewer_label == "rumor"
    counts = {"caught": 0, "missed": 1, "false_alarms": 0, "cleared": 1}
    assert site.status()["live_accuracy"] == {"labelled": 2, "accuracy": 0.5, **counts}
    assert "0.500 of 2" in site.run("status")


def test_purge_keeps_what_is_recent_or_labelled_and_every_tombstone(site):
    old = post("old", "Ancient tidings"), reply("r", "old", "Ancient doubts")
    site.send(*old, post("labelled"), post("revived"), deletion("gone"))
    site.send(reply("orphan", "nowhere", "Ancient orphan"))
    label(site, "labelled", "rumor")
    age(site, "31 days")
    site.send(post("new"), reply("fresh", "revived"))
    assert "Purged 1 conversations, and 1 posts" in site.run("purge")
    assert site.rows().keys() == {"labelled", "revived", "new"}
    assert site.mentions("Ancient") == []

    site.send(reply("late", "old"), post("gone"))
    assert site.status()["messages"]["posts"]["skipped: expired"] == 1
    assert site.rows().keys() == {"labelled", "revived", "new"}
    site.send(*old)
    assert (site.rows()["old"].replies, site.rows()["old"].revision) == (1, 3)


def test_spread_counts_each_reply_and_repost_once(site):
    retweets = [{"id_str": f"rt{n}", "retweeted_status": {"id_str": "s"}} for n in range(3)]
    replies = [reply(f"r{n}", "s") for n in range(25)]
    site.send(*retweets, *replies[:5])
    site.send(post("s"), post("quiet"), *replies, *retweets)
    site.send(deletion("r0"), deletion("rt0"))
    query = (
        "SELECT conversation_id, replies, total_replies, reposts, growth FROM spreading ORDER BY 1"
    )
    assert site.sql(query) == [("quiet", 0, 0, 0, 0), ("s", 20, 24, 2, pytest.approx(28, abs=1))]


@pytest.mark.parametrize("table", ["verdicts", "history", "labels", "posts"])
def test_every_format_exports_the_same_rows(site, tmp_path, table):
    site.send(*event(5))
    label(site, "c0", "rumor")
    readers = {"csv": pd.read_csv, "parquet": pd.read_parquet}
    readers["jsonl"] = lambda path: pd.read_json(path, lines=True)
    frames = []
    for suffix, read in readers.items():
        site.run("export", table, "--out", path := tmp_path / f"out.{suffix}")
        frames.append(read(path))
    assert len({(*frame.columns, *frame["conversation_id"]) for frame in frames}) == 1
    assert len(frames[0]) > 0


def test_an_export_has_the_fields_of_score_and_runs_no_formula(site, tmp_path):
    messages = [post("s", '=HYPERLINK("x", "the dam")', author_handle="@home")]
    site.send(*messages)
    site.run("export", "--out", tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    (verdict,) = scored(write_lines(tmp_path / "in.jsonl", messages), tmp_path).values()
    assert tuple(row) == verdict.__struct_fields__
    assert (row["text"], row["author"]) == (f"'{verdict.text}", "'@home")
    assert json.loads(row["scores"]) == verdict.scores


def test_exported_labels_read_back_as_they_were_given(site, tmp_path):
    site.send(post("-100"), reply("r", "-100"))
    site.inlet.label(given := Label("-100", "rumor", "@desk", datetime.now(UTC), "=1+1"))
    label(site, "r", "rumor")
    site.run("export", "labels", "--out", tmp_path / "labels.csv")
    assert dumps.read_labels(tmp_path / "labels.csv") == [given]
    assert site.status()["messages"]["labels"] == {"applied": 1, "skipped: not a source post": 1}


def test_explain_gives_the_same_reasons_from_postgres_and_from_a_dump(site, tmp_path):
    messages = [post("s", "Unconfirmed: \x1b[2J the dam has burst"), reply("r", "s")]
    site.send(*messages)
    shown = site.run("explain", "s")
    assert shown == run("explain", "s", "--dump", write_lines(tmp_path / "in.jsonl", messages))
    assert f"{site.rows()['s'].probability:.3f}" in shown
    assert "Words" in shown
    assert "\x1b" not in shown
