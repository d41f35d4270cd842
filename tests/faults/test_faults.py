"""Seeded faults while a dump is replayed, and garbage mixed into a good stream."""

import json
import random
import signal
import sys
import time
from collections import Counter
from itertools import cycle, islice

import pytest

from streams.feed import SESSION_SECONDS
from streams.replay import Recording
from tests.faults.verifier import Findings, verify
from tests.fiction import event, post, reply
from tests.harness import assert_agree, scored, write_lines

# A worker with the bug that this design exists to avoid.
HASTY = """
from streams.feed import Feed
from rumorwatch.cli import main

async def next_batch(feed, fetch=Feed.next_batch):
    batch = await fetch(feed)
    await feed.commit()
    return batch

Feed.next_batch = next_batch
main()
"""


class Faults:
    KINDS = ("kill", "freeze", "rebalance", "restart_kafka", "restart_postgres", "swap_model")

    def __init__(self, stream, rng):
        self.stream, self.rng = stream, rng

    def kill(self):
        self.stream.kill(self.rng.choice(self.stream.workers))
        self.stream.start_worker("--batch-size", 200)

    def freeze(self):
        (worker := self.rng.choice(self.stream.workers)).send_signal(signal.SIGSTOP)
        time.sleep(SESSION_SECONDS + 2)
        worker.send_signal(signal.SIGCONT)

    def rebalance(self):
        self.stream.stop(self.rng.choice(self.stream.workers))
        self.stream.start_worker("--batch-size", 200)

    def restart_kafka(self):
        self.stream.kafka.kill()
        self.stream.kafka.start()

    def restart_postgres(self):
        self.stream.postgres.kill()
        self.stream.postgres.start()

    def swap_model(self):
        self.stream.run("models", "weights", f"author={self.rng.random():.3f}")


def replay_through_faults(stream, dump, count):
    rng = random.Random(0)
    plan = list(islice(cycle(Faults.KINDS), count))
    rng.shuffle(plan)
    for _ in range(3):
        stream.start_worker("--batch-size", 200)
    with Recording(dump, label_share=0.1) as recording:
        playing = recording.play(stream.inlet)
        for kind in plan:
            # A worker that cannot reach a service as it starts exits, and says so.
            stream.await_start()
            list(islice(playing, len(recording) // count))
            stream.send(b"a message to reject")
            time.sleep(rng.random() / 5)
            getattr(Faults(stream, rng), kind)()
        list(playing)
    stream.drain()
    findings = verify(stream)
    print(f"\n{len(recording):,} messages, faults {dict(Counter(plan))}: {findings}")
    assert stream.status()["labelled"] > 0
    return findings


def test_one_fault_of_each_kind(stream, tmp_path):
    messages = [it | {"label": len(it["id"]) % 2} for it in event(300)]
    dump = write_lines(tmp_path / "event.jsonl", messages)
    assert replay_through_faults(stream, dump, len(Faults.KINDS)) == Findings()


@pytest.mark.long
def test_fifty_faults_on_pheme(stream, pheme):
    assert replay_through_faults(stream, pheme, 50) == Findings()
    stream.run("export", "labels", "--out", labels := stream.folder / "labels.csv")
    stream.run("models", "save", model := stream.folder / "current.model")
    assert_agree(stream.rows(), scored(pheme, stream.folder, "--model", model, "--labels", labels))


def test_the_verifier_fails_when_offsets_are_committed_before_the_write(stream):
    hasty = stream.start([sys.executable, "-c", HASTY, "worker"])
    stream.await_start()
    with stream.database.transaction("exclusive"):  # which holds back every write
        stream.send(*event(3), key="one batch")
        stream.until(lambda: not stream.status()["lag"][stream.cluster.posts])
        stream.kill(hasty)
    stream.start_worker()
    stream.drain()
    findings = verify(stream)
    assert findings.lost > 0
    assert findings.unlike_score > 0


def mutants(count, rng):
    """They have ids of their own, since a sound copy of a good post would be an edit of it."""
    tweet = {"id_str": "77777", "text": "Hm", "in_reply_to_status_id": 88888, "user": {"id": 9}}
    seeds = [post("zzzzz", author_followers=3), reply("yyyyy", "zzzzz"), tweet]
    debris = [b"\\u0000", b"\\ud83d", b"\xff", b"[" * 3000, b"1e999", b"null", b'"', b"9" * 400]
    for _ in range(count):
        payload = bytearray(json.dumps(rng.choice(seeds)).encode())
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(payload))
            payload[at : at + rng.randrange(3)] = rng.choice([*debris, rng.randbytes(1), b"7"])
        yield bytes(payload)


@pytest.mark.parametrize("count", [3_000, pytest.param(100_000, marks=pytest.mark.long)])
def test_mutated_messages_stop_no_worker_and_change_no_good_verdict(stream, count):
    rng, good = random.Random(0), event(100)
    mixed = [*good, *mutants(count, rng)]
    rng.shuffle(mixed)
    stream.send(*mixed)
    stream.start_worker()
    stream.drain()
    expected, rows = (
        scored(write_lines(stream.folder / "good.jsonl", good), stream.folder),
        stream.rows(),
    )
    assert_agree({id_: rows[id_] for id_ in expected}, expected)
    assert verify(stream) == Findings()
    print(f"\n{count:,} mutants: {stream.status()['messages']}")
