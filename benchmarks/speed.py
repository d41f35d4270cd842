"""Every speed figure in docs/performance.md. `make bench` runs it."""

import json
from pathlib import Path
from typing import Annotated

import typer

from benchmarks import commands, latency, scale
from benchmarks.inputs import Inputs
from benchmarks.measure import services
from benchmarks.throughput import Race, rate

PARTS = ("pheme", "tenfold", "bluesky", "latency", "labels", "workers", "shapes", "commands")
RATIOS = {"vs_quix": "quix", "vs_faust": "stock_faust", "vs_paper": "paper"}


def main(
    data: Path,
    parts: Annotated[list[str] | None, typer.Argument(help=f"Of: {' '.join(PARTS)}")] = None,
    repeats: int = 3,
) -> None:
    if unknown := set(parts or ()) - set(PARTS):
        raise typer.BadParameter(f"there is no part {', '.join(unknown)}")
    if not (data / "pheme.tar.xz").exists():
        raise typer.BadParameter(f"{data} holds no pheme.tar.xz")
    inputs, headline = Inputs(data.resolve()), {}
    with services() as bench:
        race = Race(bench, inputs, repeats)
        for part in parts or PARTS:
            if part in ("pheme", "tenfold", "bluesky"):
                runs = race.on(part)
                ours = runs["rumorwatch"]
                scale.memory(ours[0])
                if part == "pheme":
                    headline |= {k: round(rate(ours) / rate(runs[v]), 2) for k, v in RATIOS.items()}
                    headline["rss_mb"] = round(max(max(run.rss_mb) for run in ours))
            elif part == "latency":
                headline |= latency.post_to_verdict(bench, inputs)
            elif part == "labels":
                latency.label_and_takeover(bench, inputs)
            elif part == "workers":
                scale.workers(bench, inputs, race)
            elif part == "shapes":
                scale.shapes(bench, race)
            else:
                commands.time_commands(bench, inputs)
    print(json.dumps(headline))


if __name__ == "__main__":
    typer.run(main)
