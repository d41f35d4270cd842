"""rumorwatch and its peers, in turn, on the same broker, database and backlog."""

import sys
from collections.abc import Mapping
from functools import cached_property
from itertools import islice
from statistics import median

import joblib
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from benchmarks.inputs import Inputs
from benchmarks.measure import Bench, Run
from posts import dumps
from tests.harness import PROGRAM, run

LIVE_LABELS = 1_000
PAPER_EVENTS = 2_000  # it would take hours over a whole input


class Race:
    def __init__(self, bench: Bench, inputs: Inputs, repeats: int) -> None:
        self._bench, self._inputs, self._repeats = bench, inputs, repeats
        self._labelled = inputs.labelled(LIVE_LABELS)

    def on(self, name: str) -> dict[str, list[Run]]:
        messages = getattr(self._inputs, name)
        topic = self._bench.backlog(messages())
        entrants = {"quix": (topic,), "stock_faust": (topic, self._tfidf)}
        if name != "bluesky":  # the paper's model needs author details
            start = self._bench.backlog(islice(messages(), PAPER_EVENTS))
            entrants["paper"] = start, self._paper
        runs: dict[str, list[Run]] = {}
        for _ in range(self._repeats):
            runs.setdefault("rumorwatch", []).append(self.ours(topic))
            if name == "bluesky":
                runs.setdefault("light", []).append(self.ours(topic, model=self._light))
            for peer, arguments in entrants.items():
                program = [sys.executable, "-m", f"benchmarks.peers.{peer}", *arguments]
                with self._bench.stream() as stream:
                    runs.setdefault(peer, []).append(
                        self._bench.drain(stream, arguments[0], program)
                    )
        show(name, runs)
        first = runs["rumorwatch"][0]
        print(f"Disk: {first.disk_bytes / first.events:,.0f} bytes an event")
        return runs

    def ours(self, topic: str, workers: int = 1, model: str | None = None) -> Run:
        with self._bench.stream(self._labelled) as stream:
            if model:
                stream.run("models", "add", model, "--promote")
                stream.run("rescore")
            return self._bench.drain(stream, topic, [*PROGRAM, "worker"], workers)

    @cached_property
    def _tfidf(self) -> str:
        corpus, path = dumps.load(self._inputs.archive), str(self._bench.folder / "tfidf.joblib")
        texts = [" ".join(post.text for post in (w.source, *w.replies)) for w in corpus.windows]
        model = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), min_df=2), LogisticRegression())
        joblib.dump(model.fit(texts, [corpus.labels[w.id] for w in corpus.windows]), path)
        return path

    @cached_property
    def _light(self) -> str:
        """The preset with no encoder, which shows what the rest costs."""
        path = str(self._bench.folder / "light.model")
        run("train", self._inputs.archive, "--preset", "light", "--out", path)
        return path

    @cached_property
    def _paper(self) -> str:
        """Its speed does not depend on its weights, so one small event trains it."""
        dump = self._inputs.archive.with_name("pheme-2016-layout-germanwings.tar.bz2")
        path = str(self._bench.folder / "paper.model")
        run("train", dump, "--preset", "feature-ensemble", "--out", path)
        return path


def rate(runs: list[Run]) -> float:
    return median(it.per_cpu_second for it in runs)


def show(title: str, systems: Mapping[str, list[Run]]) -> None:
    print(f"\n{title}: medians, and the range of events per CPU-second")
    heading = "system", "events", "/CPU-s", "range", "/wall-s", "ratio", "revisions", "MB", "CPU-s"
    rows = [heading]
    ours = rate(next(iter(systems.values())))
    for name, runs in systems.items():
        rates = [it.per_cpu_second for it in runs]
        parts = (f"{p} {median(it.cpu_seconds[p] for it in runs):.1f}" for p in runs[0].cpu_seconds)
        rows.append(
            (
                name,
                f"{runs[0].events:,}",
                f"{median(rates):,.0f}",
                f"{min(rates):,.0f}-{max(rates):,.0f}",
                f"{median(it.per_second for it in runs):,.0f}",
                f"{ours / median(rates):.2f}x",
                f"{median(it.revisions for it in runs):,.0f}",
                f"{max(max(it.rss_mb) for it in runs):.0f}",
                ", ".join(parts),
            )
        )
    for row in rows:
        print("{:<12} {:>10} {:>7} {:>14} {:>8} {:>8} {:>10} {:>5}  {}".format(*row), flush=True)
