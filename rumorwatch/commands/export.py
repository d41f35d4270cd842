from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal

import typer

from rumorwatch.commands.arguments import Out
from rumorwatch.settings import POSTGRES, Settings, with_settings


@with_settings(*POSTGRES)
def export(
    settings: Settings,
    out: Out,
    table: Annotated[
        Literal["verdicts", "history", "labels", "posts"], typer.Argument(help="What to write.")
    ] = "verdicts",
) -> None:
    """Write a table to a file."""
    from tqdm import tqdm

    from rumorwatch import output
    from store.exports import EXPORTS
    from store.rows import scan

    output.check_destination(out)
    query, kind = EXPORTS[table]
    written = 0

    def chunks() -> Iterator[Sequence[Any]]:
        nonlocal written
        with (
            settings.database().transaction(patience="1h") as connection,
            tqdm(desc="Exporting", unit=" rows", leave=False, disable=None) as bar,
        ):
            for chunk in scan(connection, query, kind):
                written += len(chunk)
                bar.update(len(chunk))
                yield chunk

    output.write(out, kind, chunks())
    print(f"Wrote {written:,} rows of {table} to {out}.")
