"""The command line."""

import os
import sys
from collections.abc import Callable

import typer

from posts.errors import RumorwatchError
from rumorwatch import logs
from rumorwatch.commands import (
    check,
    demo,
    desk,
    evaluate,
    explain,
    export,
    fetch,
    forget,
    ingest,
    label,
    migrate,
    models,
    purge,
    rejected,
    replay,
    rescore,
    retrain,
    score,
    status,
    train,
    worker,
)

app = typer.Typer(
    help="A streaming rumor detector. Start with `rumorwatch demo`.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,  # they can print local variables, and so secrets
)

_COMMANDS: dict[str, list[Callable[..., None]]] = {
    "With no services": [
        demo.demo,
        fetch.fetch,
        check.check,
        score.score,
        explain.explain,
        train.train,
        evaluate.evaluate,
    ],
    "The stream": [
        migrate.migrate,
        worker.worker,
        replay.replay,
        status.status,
        rejected.rejected,
        export.export,
    ],
    "Live training": [desk.desk, label.label, retrain.retrain, rescore.rescore],
    "Forgetting": [purge.purge, forget.forget],
}
for panel, commands in _COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(ingest.app, name="ingest", rich_help_panel="The stream")
app.add_typer(models.app, name="models", rich_help_panel="Live training")


def main() -> None:
    # Batches are small, and workers scale by process: idle BLAS threads would only burn a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    logs.set_up()
    try:
        app()
    except (RumorwatchError, OSError, UnicodeError) as error:
        sys.exit(f"rumorwatch: {' '.join(str(error).split())}")
