from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from rumorwatch.settings import POSTGRES, Settings, duration, with_settings


@with_settings(*POSTGRES)
def purge(
    settings: Settings,
    retention: Annotated[
        timedelta,
        typer.Option(
            parser=duration,
            metavar="TIME",
            envvar="RUMORWATCH_RETENTION",
            show_default="30d",
            help="Keep what changed within this time.",
        ),
    ] = timedelta(days=30),
) -> None:
    """Remove conversations older than the retention setting, except labelled ones."""
    from tqdm import tqdm

    from store.retention import purge_conversations, purge_waiting, purge_watched

    database, before, total = settings.database(), datetime.now(UTC) - retention, 0
    with tqdm(desc="Purging", unit=" conversations", leave=False, disable=None) as bar:
        while True:
            with database.transaction("exclusive") as connection:
                if (purged := purge_conversations(connection, before)) is None:
                    waiting = purge_waiting(connection, before)
                    purge_watched(connection, before)
                    break
            total += purged
            bar.update(purged)
    print(f"Purged {total:,} conversations, and {waiting:,} posts whose source never came.")
