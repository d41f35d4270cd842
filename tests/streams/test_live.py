"""Labels and promotions while two real workers run."""

import random

import pytest

from models import file
from posts import dumps
from tests.fiction import event, post
from tests.harness import assert_agree, run, scored, write_lines

MISSED = "My cousin says the tap water in Quillport is poisoned, so please do not drink it"
PARAPHRASE = "Please do not drink the tap water in Quillport, my neighbour says it is poisoned"
UNRELATED = [
    "What a lovely morning for a walk with the dog",
    "BREAKING: Police say the Varrow dam has been evacuated",
    "The library opens late on Thursdays from next week",
]
POSTS = [post("missed", MISSED), post("paraphrase", PARAPHRASE)]
POSTS += [post(f"unrelated{n}", text) for n, text in enumerate(UNRELATED)]


def assert_equals_score(stream, messages, *options):
    dump, labels = write_lines(stream.folder / "sent.jsonl", messages), stream.folder / "labels.csv"
    stream.run("export", "labels", "--out", labels)
    assert_agree(stream.rows(), scored(dump, stream.folder, "--labels", labels, *options))
    stream.assert_topic_agrees()


@pytest.fixture(scope="module")
def held_out(pheme, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "held-out.model"
    run("train", pheme, "--preset", "light", "--hold-out", "germanwings-crash", "--out", path)
    return path


def test_a_label_moves_a_paraphrase_and_nothing_else_also_after_a_restart(stream, held_out):
    stream.run("models", "add", held_out, "--promote")
    workers = stream.start_worker(), stream.start_worker()
    stream.await_rebalance()
    stream.send(*POSTS)
    stream.drain()
    before = stream.rows()
    assert before["missed"].label == before["paraphrase"].label == "non-rumor"

    stream.run("label", "missed", "rumor")
    stream.drain()
    moved = stream.last_messages()["paraphrase"]
    assert (moved.previous_label, moved.label, moved.cause) == ("non-rumor", "rumor", "label")
    assert (moved.reviewer_label, stream.rows()["missed"].reviewer_label) == (None, "rumor")

    for worker in workers:
        stream.kill(worker)
        stream.start_worker()
    later = [it | {"id": f"{it['id']} again"} for it in POSTS]
    stream.send(*later)
    stream.drain()
    rows = stream.rows()
    assert rows["paraphrase again"].label == "rumor"
    for id_ in (f"unrelated{n}" for n in range(len(UNRELATED))):
        for row in (rows[id_], rows[f"{id_} again"]):
            assert row.probability == pytest.approx(before[id_].probability, abs=0.02)
    assert_equals_score(stream, POSTS + later, "--model", held_out)


def test_the_stream_equals_score_after_labels_and_a_promotion_in_the_middle(stream):
    messages = event(120)
    sources = [it for it in messages if "author_id" in it]
    for source in sources:
        source["label"] = "rumor" if "fire" in source["text"] else "non-rumor"
    other = stream.folder / "other.model"
    run(
        "train",
        write_lines(stream.folder / "own.jsonl", messages),
        "--preset=light",
        "--out",
        other,
    )
    stream.start_worker("--batch-size", 20)
    stream.start_worker("--batch-size", 20)
    stream.await_rebalance()
    half = len(messages) // 2
    early = write_lines(stream.folder / "early.jsonl", messages[:half])
    stream.run("label", "--file", write_lines(stream.folder / "ahead.jsonl", sources[-10:]))
    stream.run("replay", early, "--labels", 0.5)
    stream.until(stream.rows)
    stream.run("models", "add", other, "--promote")
    stream.send(*messages[half:])
    stream.drain()
    assert stream.status()["labelled"] > 20
    assert {row.model_version for row in stream.rows().values()} == {file.load(other).version}
    assert_equals_score(stream, messages, "--model", other)


def test_labels_are_corrected_outvoted_and_withdrawn(stream):
    def after(*arguments):
        stream.run("label", *arguments)
        stream.drain()
        return stream.rows()["missed"].reviewer_label

    stream.start_worker()
    stream.send(*POSTS)
    stream.drain()
    before = stream.rows()
    assert after("missed", "non-rumor", "--labeler", "a") == "non-rumor"
    assert after("missed", "Rumour", "--labeler", "a", "--veracity", "debunked") == "rumor"
    assert after("missed", "non-rumor", "--labeler", "b") is None
    assert after("--withdraw-all", "b") == "rumor"
    assert after("missed", "withdrawn", "--labeler", "a") is None
    assert_agree(stream.rows(), before)
    log = stream.sql("SELECT labeler, label, veracity FROM labels ORDER BY labelled_at LIMIT 2")
    assert log == [("a", "non-rumor", None), ("a", "rumor", "debunked")]


def test_promise_6_only_a_candidate_that_passes_the_gate_is_promoted_and_it_can_be_undone(
    stream, shared_data, held_out
):
    archive = shared_data / "pheme-2016-layout-germanwings.tar.bz2"
    truth = dumps.load(archive).labels

    def retrain_on(labels):
        rows = [{"id": id_, "label": int(it)} for id_, it in zip(truth, labels, strict=True)]
        stream.run("label", "--file", write_lines(stream.folder / "labels.jsonl", rows))
        stream.drain()
        before = stream.rows()
        said = stream.run("retrain")
        stream.drain()
        return before, said

    first = file.load(held_out).version
    stream.run("models", "add", held_out, "--promote")
    stream.start_worker()
    stream.run("replay", archive)
    stream.drain()
    assert "Too few labels" in stream.run("retrain")

    shuffled = list(truth.values())
    random.Random(0).shuffle(shuffled)
    before, said = retrain_on(shuffled)
    assert said.startswith(f"Kept {first}.")
    assert stream.rows() == before

    before, said = retrain_on(truth.values())
    assert said.startswith("Promoted"), said
    assert first not in {row.model_version for row in stream.rows().values()}
    decisions = stream.sql("SELECT promoted FROM retrainings ORDER BY id")
    assert decisions == [(False,), (False,), (True,)]

    stream.run("models", "rollback")
    assert stream.run("retrain").startswith(f"Kept {first}.")
    stream.drain()
    assert_agree(stream.rows(), before)
    stream.assert_topic_agrees()
