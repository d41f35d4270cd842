"""`rumorwatch evaluate`: measures a preset or a trained model on labelled dumps."""

from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from msgspec import json
from typer import Argument, Option

from posts.errors import RumorwatchError
from rumorwatch.commands.arguments import AsJson
from rumorwatch.commands.train import Classifier, Lexicon, Vectors
from rumorwatch.settings import duration

if TYPE_CHECKING:
    from models.evaluation.report import Report


class Protocol(StrEnum):
    FOLDS = "folds"
    EVENTS = "events"
    LIVE = "live"


def evaluate(
    dumps: Annotated[list[Path], Argument(metavar="DUMP...", help="Labelled posts.")],
    protocol: Annotated[
        Protocol,
        Option(
            help="folds: 5 stratified folds. events: each event held out in turn. "
            "live: each event held out and played in time order, with labels coming in."
        ),
    ] = Protocol.FOLDS,
    preset: Annotated[
        str | None, Option(help="The preset to train.", show_default="default")
    ] = None,
    model: Annotated[
        Path | None, Option(help="Measure this model file, on the posts it was not trained on.")
    ] = None,
    test: Annotated[Path | None, Option(help="Train on DUMP, and score this dump.")] = None,
    also: Annotated[
        list[Path] | None, Option(help="A dump that is only trained on. Can be repeated.")
    ] = None,
    splits: Annotated[
        Path | None, Option(help="Your own splits: a table with `id` and `split` columns.")
    ] = None,
    compare: Annotated[str | None, Option(help="A second preset, on the same splits.")] = None,
    group_duplicates: Annotated[
        bool, Option("--group-duplicates", help="Keep near-duplicates in one fold.")
    ] = False,
    label_share: Annotated[
        float | None, Option(help="live: the share of posts labelled.", show_default="0.1")
    ] = None,
    label_delay: Annotated[
        timedelta | None,
        Option(
            parser=duration,
            metavar="TIME",
            help="live: how long a label takes.",
            show_default="10m",
        ),
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**32 - 1, help="Fixes every random choice.")] = 0,
    out: Annotated[
        Path | None, Option(help="A folder for the figures, the predictions and the plots.")
    ] = None,
    vectors: Vectors = None,
    lexicon: Lexicon = None,
    classifier: Classifier = None,
    as_json: AsJson = False,
) -> None:
    """Measure a preset, or a trained model, on posts that it has not seen."""
    live = protocol is Protocol.LIVE
    chosen = {"--model": model, "--test": test, "--splits": splits}
    _one_of(chosen | {"--group-duplicates": group_duplicates})
    _one_of({"--group-duplicates": group_duplicates, f"--protocol {protocol}": protocol != "folds"})
    _one_of({"--test": test, "--splits": splits, "--protocol events": protocol == "events"})
    training: dict[str, Any] = {"--preset": preset, "--also": also, "--compare": compare}
    training |= {"--vectors": vectors, "--lexicon": lexicon, "--classifier": classifier}
    for name, value in training.items():
        _one_of({"--model": model, name: value})
    if not live and (label_share is not None or label_delay is not None):
        raise RumorwatchError("--label-share and --label-delay need --protocol live.")
    share = 0.1 if label_share is None else label_share
    if not 0 <= share <= 1:
        raise RumorwatchError(f"--label-share must be from 0 to 1, not {share}.")

    from models import file
    from models.evaluation import splits as split
    from models.evaluation.playback import Reviewer, require_times
    from models.evaluation.report import report
    from models.evaluation.summary import show
    from models.evaluation.trials import given, labelled, trained
    from models.papers.options import Options
    from models.preset import check_options
    from rumorwatch.offline import read

    # What can be checked without the data is checked before the long work.
    delay = Reviewer().delay if label_delay is None else label_delay
    reviewer = Reviewer(share, delay, seed=seed) if live else None
    preset = preset or "default"
    options = Options(vectors, lexicon, classifier)
    check_options(options, preset, compare or preset)
    fitted = file.load(model) if model else None
    if out:
        _prepare(out)

    corpus, extra = labelled(dumps, read), labelled(also or (), read)
    scored = labelled([test], read) if test else corpus
    if live:
        require_times(scored)
    if fitted:
        trials, rivals = given(fitted, corpus), []
    else:
        if test:
            parts = split.across(corpus, extra, scored)
        elif splits:
            parts = split.by_file(corpus, extra, splits)
        elif protocol is Protocol.FOLDS:
            parts = split.by_folds(corpus, extra, together=group_duplicates, seed=seed)
        else:
            parts = split.by_events(corpus, extra)
        trials = trained(parts, preset, seed, options)
        rivals = trained(parts, compare, seed, options) if compare else []

    result = report(trials, reviewer=reviewer, rivals=rivals, seed=seed)
    method = next((name.lstrip("-") for name, value in chosen.items() if value), protocol.value)
    result.figures.update(
        measured=f"Model {fitted.version}" if fitted else f"Preset {preset}",
        protocol=protocol.value if live else method,
        seed=seed,
        left_out=len(scored.windows) - len(result.predictions) if model or test else 0,
    )
    if reviewer:
        result.figures.update(label_share=share, label_delay_s=reviewer.delay.total_seconds())
    if as_json:
        typer.echo(json.encode(result.figures))
    else:
        show(result.figures)
    if out:
        _write(result, out)


def _one_of(options: dict[str, Any]) -> None:
    if len(names := [name for name, value in options.items() if value]) > 1:
        raise RumorwatchError(f"{names[0]} and {names[1]} cannot be used together.")


def _prepare(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise RumorwatchError(f"Cannot make the folder {folder}: {error.strerror}.") from error


def _write(result: "Report", folder: Path) -> None:
    from models.evaluation.plots import draw

    try:
        (folder / "figures.json").write_bytes(json.format(json.encode(result.figures)) + b"\n")
        result.predictions.to_csv(folder / "predictions.csv", index=False)
        draw(result, folder)
    except OSError as error:
        raise RumorwatchError(f"Cannot write to {folder}: {error.strerror}.") from error
    typer.echo(f"The figures, predictions and plots are in {folder}.", err=True)
