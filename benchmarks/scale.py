"""One worker against two, and whether time and memory hold up on awkward shapes."""

from itertools import islice

from msgspec import json

from benchmarks.inputs import Inputs, Messages
from benchmarks.measure import Bench, Run
from benchmarks.throughput import Race, show
from tests.fiction import post, reply


def workers(bench: Bench, inputs: Inputs, race: Race) -> None:
    topic = bench.backlog(inputs.pheme())
    one, two = race.ours(topic), race.ours(topic, workers=2)
    show("Workers", {"one": [one], "two": [two]})


def shapes(bench: Bench, race: Race) -> None:
    for shape, size in ((_wide, 100_000), (_deep, 10_000)):
        sizes = size // 4, size // 2, size
        show(shape.__doc__ or "", {f"{n:,}": [race.ours(bench.backlog(shape(n)))] for n in sizes})


def memory(run: Run) -> None:
    step = max(1, len(run.rss_mb) // 10)
    print("Memory at each tenth of the run, MB:", *map(round, islice(run.rss_mb, step, None, step)))


def _wide(replies: int) -> Messages:
    """One conversation with this many replies"""
    yield "0", json.encode(post("0"))
    for number in range(1, replies + 1):
        yield "0", json.encode(reply(str(number), "0", f"Is it true, all {number}?", number))


def _deep(depth: int) -> Messages:
    """A chain this deep, sent backwards with no header"""
    for number in range(depth, 0, -1):
        yield "", json.encode(reply(str(number), str(number - 1), minute=number))
    yield "", json.encode(post("0"))
