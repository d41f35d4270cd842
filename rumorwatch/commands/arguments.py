"""Arguments that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

Dump = Annotated[Path, typer.Argument(help="A folder, an archive or a file of posts.")]
Out = Annotated[Path, typer.Option(help="A .jsonl, .csv or .parquet file.")]
ModelFile = Annotated[Path | None, typer.Option(help="A model file. The shipped one, if unset.")]
LabelFile = Annotated[Path | None, typer.Option(help="A file of labels for the live learner.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Speed = Annotated[float | None, typer.Option(min=1e-3, help="Times as fast as it happened.")]
