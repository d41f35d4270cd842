"""Prints every figure in docs/papers.md. `make verify` runs it."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.replications import attention_lstm, feature_ensemble, weibo
from benchmarks.replications.study import Study
from benchmarks.verify import Figure
from posts.errors import RumorwatchError

MEASURES: dict[str, Callable[[Study], Iterator[Figure]]] = {
    run.__name__.replace("_", "-"): run
    for run in (
        feature_ensemble.ensemble,
        feature_ensemble.ensemble_replies,
        feature_ensemble.ensemble_dated,
        feature_ensemble.ensemble_default,
        attention_lstm.thirteen,
        attention_lstm.swarms,
        attention_lstm.attention,
        attention_lstm.attention_default,
        weibo.stack,
        weibo.stack_features,
        weibo.stack_baselines,
        weibo.stack_default,
        weibo.weibo,
    )
}


def papers(
    data: Annotated[Path, typer.Argument(help="Holds the archives of the data sets.")],
    names: Annotated[
        list[str] | None, typer.Argument(help=f"Only these measures: {', '.join(MEASURES)}.")
    ] = None,
    vectors: Annotated[Path | None, typer.Option(help="A fastText or GloVe file.")] = None,
) -> None:
    """Measure the papers' systems. Exit with 1 if a target of our own is missed."""
    if unknown := [name for name in names or () if name not in MEASURES]:
        raise RumorwatchError(f"No measure is named {unknown[0]!r}. Try: {', '.join(MEASURES)}.")
    study, missed = Study(data, vectors), False
    for name in names or MEASURES:
        print(f"{name}: {MEASURES[name].__doc__}", flush=True)
        for figure in MEASURES[name](study):
            print(figure, flush=True)
            missed |= figure.missed
    raise typer.Exit(missed)


if __name__ == "__main__":
    try:
        typer.run(papers)
    except RumorwatchError as error:
        sys.exit(str(error))
