"""Arguments that several commands take."""

import getpass
from pathlib import Path
from typing import Annotated

import typer

from posts.errors import RumorwatchError

Dump = Annotated[Path, typer.Argument(help="A folder, an archive or a file of posts.")]
Out = Annotated[Path, typer.Option(help="A .jsonl, .csv or .parquet file.")]
ModelFile = Annotated[Path | None, typer.Option(help="A model file. The shipped one, if unset.")]
LabelFile = Annotated[Path | None, typer.Option(help="A file of labels for the live learner.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Speed = Annotated[float | None, typer.Option(min=1e-3, help="Times as fast as it happened.")]


def login_name() -> str:
    """What `--labeler` is, if unset."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user often has only a number
        raise RumorwatchError("this user has no login name: pass --labeler") from None
