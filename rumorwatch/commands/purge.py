from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from posts.errors import RumorwatchError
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
    yes: Annotated[bool, typer.Option("--yes", help="Allow a retention under a day.")] = False,
) -> None:
    """Remove conversations older than the retention setting, except labelled ones."""
    from tqdm import tqdm

    from store.retention import purge_conversations, purge_waiting, purge_watched

    if retention < timedelta(days=1) and not yes:
        raise RumorwatchError(
            f"that would keep only the last {retention}: add --yes if you mean it"
        )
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
    print(f"Purged {total:,} conversations, and {waiting:,} posts that waited for a parent.")
