"""How long things take to reach the verdicts topic, as a consumer of that topic sees it."""

import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from itertools import islice
from threading import Event, Thread

import numpy as np
from confluent_kafka import Consumer, Producer
from msgspec import json

from benchmarks.inputs import Inputs
from benchmarks.measure import Bench
from benchmarks.throughput import LIVE_LABELS
from models.verdict import Verdict
from posts.label import Label
from posts.window import MAX_REPLIES
from tests.fiction import post
from tests.harness import Stream

RATE = 1_000
SECONDS = 30
WARM_UP = 2_000  # events, sent first and not measured

Arrivals = list[tuple[float, Verdict]]


def post_to_verdict(bench: Bench, inputs: Inputs) -> dict[str, float]:
    """From sending a post until the first verdict whose window holds it."""
    sent: dict[tuple[str, int], float] = {}
    posts: dict[str, int] = defaultdict(int)
    # The load comes from librdkafka, which takes little CPU away from what is measured.
    producer = Producer({"bootstrap.servers": bench.kafka.address, "linger.ms": 1})
    messages = list(islice(inputs.pheme(), WARM_UP + RATE * SECONDS))
    with bench.stream(inputs.labelled(LIVE_LABELS)) as stream, _listening(stream) as arrivals:
        stream.start_worker()
        stream.await_rebalance()
        began = time.monotonic()
        for number, (key, payload) in enumerate(messages, -WARM_UP):
            if number == 0:
                producer.flush()
                stream.drain()
                began = time.monotonic()
            time.sleep(max(0, began + number / RATE - time.monotonic()))
            if number >= 0 and posts[key] <= MAX_REPLIES:
                sent[key, posts[key]] = began + number / RATE
            posts[key] += 1
            producer.produce(stream.cluster.posts, payload, key, headers={"conversation-id": key})
            producer.poll(0)
        producer.flush()
        stream.drain()
        time.sleep(1)
    delays = [
        at - sent.pop((verdict.conversation_id, replies))
        for at, verdict in arrivals
        for replies in range(verdict.replies + 1)
        if (verdict.conversation_id, replies) in sent
    ]
    assert not sent, f"{len(sent)} posts got no verdict"
    p50, p99 = np.percentile(delays, [50, 99]) * 1000
    print(f"\nPost to verdict at {RATE:,} a second: median {p50:.0f} ms, 99th {p99:.0f} ms")
    return {"p50_ms": round(p50), "p99_ms": round(p99)}


def label_and_takeover(bench: Bench, inputs: Inputs) -> None:
    """With all of PHEME stored and recent, and two workers."""
    labelled = inputs.labelled(LIVE_LABELS)
    with bench.stream(labelled) as stream, _listening(stream) as arrivals:
        doomed, _ = stream.start_worker(), stream.start_worker()
        stream.await_rebalance()
        for key, payload in inputs.pheme():
            stream.inlet.post(payload, key, key)
        towns = "Quillport", "Oskmere", "Varrow Bridge", "Tellwick", "Candle Hill"
        for town, thing in zip(towns, ("water", "bread", "milk", "fish", "petrol"), strict=True):
            stream.send(post(town, f"My cousin says the {thing} sold in {town} is poisoned"))
            stream.send(post(f"{town} 2", f"The {thing} in {town} is poisoned, a neighbour says"))
        stream.drain()

        def until(*ids: str) -> float:
            began, seen = time.monotonic(), len(arrivals)
            stream.inlet.flush()
            stream.until(lambda: set(ids) <= {it.conversation_id for _, it in arrivals[seen:]})
            return max(at for at, it in arrivals[seen:] if it.conversation_id in ids) - began

        delays = []
        for town in towns:
            stream.inlet.label(Label(town, "rumor", "bench", datetime.now(UTC)))
            delays.append(until(f"{town} 2"))
            stream.drain()
        middle, worst = np.median(delays), max(delays)
        print(f"Label to its paraphrase's verdict: median {middle:.2f} s, worst {worst:.2f} s")

        stream.kill(doomed)
        for id_ in (ids := [f"after the kill {number}" for number in range(40)]):
            stream.inlet.post(json.encode(post(id_)), id_)
        print(f"From kill -9 until every partition is served again: {until(*ids):.1f} s")


@contextmanager
def _listening(stream: Stream) -> Iterator[Arrivals]:
    arrivals: Arrivals = []
    stop = Event()
    settings = {"bootstrap.servers": stream.kafka.address, "group.id": f"{stream.name}.listener"}

    def listen() -> None:
        with closing(Consumer(settings | {"auto.offset.reset": "earliest"})) as consumer:
            consumer.subscribe([stream.cluster.verdicts])
            while not stop.is_set():
                if (message := consumer.poll(0.1)) and not message.error():
                    arrivals.append((time.monotonic(), json.decode(message.value(), type=Verdict)))

    (thread := Thread(target=listen)).start()
    try:
        yield arrivals
    finally:
        stop.set()
        thread.join()
