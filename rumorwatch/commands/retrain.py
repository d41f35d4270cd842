import logging
import time
from datetime import timedelta
from pathlib import Path
from typing import Annotated

import typer

from posts.errors import Outage, RumorwatchError
from rumorwatch.settings import POSTGRES, Settings, duration, with_settings

log = logging.getLogger(__name__)


@with_settings(*POSTGRES)
def retrain(
    settings: Settings,
    every: Annotated[
        timedelta | None,
        typer.Option(parser=duration, metavar="TIME", help="Run again and again, such as 1h."),
    ] = None,
    base: Annotated[
        Path | None, typer.Option(help="Refit every member, on this dump and your labels.")
    ] = None,
) -> None:
    """Build a model from reviewers' labels, and promote it if it passes the gate."""
    from models.evaluation.trials import labelled
    from rumorwatch import offline, retraining

    if every == timedelta(0):
        raise RumorwatchError("--every must be longer than zero. Leave it out to run once.")
    corpus, name = (labelled([base], offline.read), base.name) if base else (None, None)
    database = settings.database()
    if every is None:
        print(retraining.retrain(database, corpus, name))
        return
    while True:
        try:
            log.info(retraining.retrain(database, corpus, name))
        except Outage as outage:
            log.warning("%s; trying again at the next run", outage)
        time.sleep(every.total_seconds())
