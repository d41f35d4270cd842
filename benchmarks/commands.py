"""Wall time of each command as a user runs it, on a small input and on a large one."""

import os
import subprocess
import time
from itertools import islice
from pathlib import Path

from msgspec import json

from benchmarks.inputs import Inputs
from benchmarks.measure import Bench
from tests.harness import PROGRAM, Stream, write_lines


def time_commands(bench: Bench, inputs: Inputs) -> None:
    sizes = {"small": inputs.archive.with_name("pheme-2016-layout-germanwings.tar.bz2")}
    sizes["large"] = inputs.archive
    seconds: dict[str, dict[str, float]] = {}
    for size, dump in sizes.items():
        with bench.stream() as stream:
            for name, taken in _session(stream, inputs, dump).items():
                seconds.setdefault(name, {})[size] = taken
    print(f"\n{'Seconds':<24} {'Germanwings':>12} {'PHEME':>8}")
    for name, taken in seconds.items():
        print(f"{name:<24} {taken['small']:>12.2f} {taken['large']:>8.2f}")


def _session(stream: Stream, inputs: Inputs, dump: Path) -> dict[str, float]:
    seconds = {}

    def timed(name: str, *arguments: object) -> None:
        command, began = [*PROGRAM, *map(str, arguments)], time.monotonic()
        env = os.environ | stream.env
        subprocess.run(command, env=env, cwd=stream.folder, check=True, capture_output=True)
        seconds[name] = time.monotonic() - began

    first, _ = next(inputs.pheme())
    thread = (payload for key, payload in islice(inputs.pheme(), 5_000) if key == first)
    write_lines(stream.folder / "one.jsonl", map(json.decode, thread))
    timed("--help", "--help")
    timed("score one conversation", "score", "one.jsonl", "--out", "v.jsonl")
    timed("check", "check", dump)
    timed("score", "score", dump, "--out", "v.parquet")
    timed("train", "train", dump, "--out", "m.model")
    timed("evaluate", "evaluate", dump, "--protocol", "folds")
    timed("replay", "replay", dump)
    began = time.monotonic()
    stream.start_worker()
    stream.await_start()
    seconds["a worker's start"] = time.monotonic() - began
    stream.drain()
    rows = [{"id": id_, "label": int(inputs.labels[id_])} for id_ in stream.rows()]
    timed("label --file", "label", "--file", write_lines(stream.folder / "labels.jsonl", rows[::2]))
    stream.drain()
    stream.stop(stream.workers[0])
    timed("retrain", "retrain")
    stream.run("models", "weights", "author=0.1")
    timed("rescore, new model", "rescore")
    timed("export", "export", "--out", "v.parquet")
    timed("export posts", "export", "posts", "--out", "p.csv")
    timed("status", "status")
    timed("purge", "purge", "--retention", "1s", "--yes")
    return seconds
