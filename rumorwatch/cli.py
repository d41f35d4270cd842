"""The command line."""

import logging
import os
import sys
from collections.abc import Callable

import typer

from posts.errors import RumorwatchError
from rumorwatch.commands import (
    check,
    demo,
    evaluate,
    explain,
    export,
    fetch,
    forget,
    label,
    migrate,
    models,
    purge,
    replay,
    rescore,
    retrain,
    score,
    status,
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
        evaluate.evaluate,
    ],
    "The stream": [migrate.migrate, worker.worker, replay.replay, status.status, export.export],
    "Live training": [label.label, retrain.retrain, rescore.rescore],
    "Forgetting": [purge.purge, forget.forget],
}
for panel, commands in _COMMANDS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(models.app, name="models", rich_help_panel="Live training")


def main() -> None:
    # Batches are small, and workers scale by process: idle BLAS threads would only burn a core.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    _set_up_logging()
    try:
        app()
    except (RumorwatchError, OSError) as error:
        sys.exit(f"rumorwatch: {' '.join(str(error).split())}")


def _set_up_logging() -> None:
    logging.basicConfig(format="%(asctime)s [%(process)d] %(levelname)s %(message)s")
    for ours in ("rumorwatch", "streams"):
        logging.getLogger(ours).setLevel(logging.INFO)
    # The clients log every failed attempt. We report the outage once.
    for client in ("kafka", "aiokafka"):
        logging.getLogger(client).setLevel(logging.CRITICAL)
