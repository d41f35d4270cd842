from pathlib import Path
from typing import Annotated

import typer

from posts.errors import RumorwatchError
from rumorwatch.settings import POSTGRES, Settings, with_settings

app = typer.Typer(help="The registry of models.", no_args_is_help=True)
_PROMOTED = "{} is the current model. The workers rescore the last 24 hours with it."


@app.command("list")
@with_settings(*POSTGRES)
def list_(settings: Settings) -> None:
    """Show every model, oldest first. A star marks the current one."""
    from store import registry, retrainings

    with settings.database().transaction() as connection:
        entries = registry.entries(connection)
        reasons = {run.candidate_version: run.reason for run in retrainings.promoted(connection)}
    for entry in entries:
        origin = f"{entry.origin}: {why}" if (why := reasons.get(entry.version)) else entry.origin
        star = "*" if entry.current else " "
        print(f"{star} {entry.version}  {entry.added_at:%Y-%m-%d %H:%M}  {origin}")


@app.command()
@with_settings(*POSTGRES)
def add(
    settings: Settings,
    path: Annotated[
        Path | None, typer.Argument(help="A model file. This release's own, if left out.")
    ] = None,
    promote: Annotated[bool, typer.Option("--promote", help="Make it current too.")] = False,
) -> None:
    """Put a model file in the registry."""
    from models import file
    from store import registry

    model = file.load(path)
    model.prepare()  # one that cannot score must not reach the workers
    with settings.database().transaction("exclusive") as connection:
        registry.add(connection, model, path.name if path else "shipped")
        if promote:
            registry.promote(connection, model.version)
    print(_PROMOTED.format(model.version) if promote else f"Added {model.version}.")


@app.command()
@with_settings(*POSTGRES)
def save(
    settings: Settings,
    path: Path,
    version: Annotated[str | None, typer.Option(help="The current model, if unset.")] = None,
) -> None:
    """Write a model to a file, for `score --model` or `evaluate --model`."""
    from models import file
    from store import registry

    with settings.database().transaction() as connection:
        model = registry.load(connection, version or registry.current_version(connection))
    file.save(model, path)
    print(f"Wrote {model.version} to {path}.")


@app.command()
@with_settings(*POSTGRES)
def promote(settings: Settings, version: str) -> None:
    """Make a model current. This is your own decision: it does not run the gate."""
    from store import registry

    with settings.database().transaction("exclusive") as connection:
        registry.promote(connection, version)
    print(_PROMOTED.format(version))


@app.command()
@with_settings(*POSTGRES)
def rollback(settings: Settings) -> None:
    """Undo the latest promotion. Run it again to undo the one before."""
    from store import registry

    with settings.database().transaction("exclusive") as connection:
        version = registry.roll_back(connection)
    print(_PROMOTED.format(version))


@app.command()
@with_settings(*POSTGRES)
def weights(
    settings: Settings,
    overrides: Annotated[
        list[str] | None,
        typer.Argument(metavar="[MEMBER=WEIGHT]...", help="Promote a new version with these."),
    ] = None,
) -> None:
    """Show each member's weight in the current model, or override some."""
    from store import registry

    wanted = dict(map(_override, overrides or ()))
    with settings.database().transaction("exclusive" if wanted else None) as connection:
        model = registry.load(connection, registry.current_version(connection))
        if wanted:
            origin = f"{model.version} with {' '.join(overrides or ())}"
            model = model.with_weights(wanted)
            registry.add(connection, model, origin)
            registry.promote(connection, model.version)
    for member, weight in model.weights().items():
        print(f"{member:<16} {weight:7.3f}")
    if wanted:
        print(_PROMOTED.format(model.version))


def _override(text: str) -> tuple[str, float]:
    member, _, weight = text.partition("=")
    try:
        return member, float(weight)
    except ValueError:
        raise RumorwatchError(f"{text!r} should look like author=0.5") from None
