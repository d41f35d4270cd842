from pathlib import Path
from typing import Annotated, Literal

import typer

from rumorwatch.commands.arguments import ModelFile, Speed


def demo(
    dump: Annotated[
        Path | None, typer.Argument(help="Posts to play. A fictional event, if left out.")
    ] = None,
    kafka: Annotated[
        Literal["local"] | None, typer.Option(help="Add a real broker and the Faust worker.")
    ] = None,
    speed: Speed = None,
    model: ModelFile = None,
    wait: Annotated[
        bool | None,
        typer.Option(help="Keep the services up until Ctrl-C.", show_default="on a terminal"),
    ] = None,
) -> None:
    """Play an event through a local Postgres, and show the verdicts as they change."""
    import signal
    import sys
    from contextlib import suppress

    from rumorwatch.demo.show import run

    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)  # tidy up as for Ctrl-C
    with suppress(KeyboardInterrupt):
        run(dump, kafka is not None, speed, model, sys.stdout.isatty() if wait is None else wait)
