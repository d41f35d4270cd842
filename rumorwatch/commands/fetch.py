from pathlib import Path
from typing import Annotated, Literal

import typer


def fetch(
    name: Annotated[Literal["pheme"], typer.Argument(help="The data set.")],
    release: Annotated[
        Literal["2016", "2018"], typer.Option(help="2016 has five events, and 2018 has nine.")
    ] = "2016",
    out: Annotated[Path, typer.Option(help="The file to write, or a folder for it.")] = Path(),
    url: Annotated[str | None, typer.Option(help="A mirror of the same archive.")] = None,
) -> None:
    """Download a data set's official archive, check it, and print its path."""
    import sys

    from posts.dumps.archives import ARCHIVES, download

    archive = ARCHIVES[name, release]
    if url:
        archive = archive._replace(url=url)
    target = out / archive.file_name if out.is_dir() or not out.suffix else out
    if target.exists():
        archive.verify(target, "move it away to download it again")
    else:
        print(f"Downloading {archive.size / 1e6:,.0f} MB. {archive.credit}", file=sys.stderr)
        download(archive, target)
    print(target)
