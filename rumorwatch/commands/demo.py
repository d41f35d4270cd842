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
    port: Annotated[
        int, typer.Option(min=0, max=65535, help="The desk's.", show_default="any free one")
    ] = 0,
    wait: Annotated[
        bool | None,
        typer.Option(help="Keep the services up until Ctrl-C.", show_default="on a terminal"),
    ] = None,
) -> None:
    """Play an event through a local Postgres, and serve the review desk on it."""
    import sys

    from rumorwatch.demo.show import run
    from rumorwatch.interruption import until_interrupted

    stay = sys.stdout.isatty() if wait is None else wait
    with until_interrupted():
        run(dump, kafka is not None, speed, model, port, stay)
