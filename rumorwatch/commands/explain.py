from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from posts.errors import RumorwatchError
from rumorwatch.commands.arguments import AsJson, LabelFile, ModelFile
from rumorwatch.settings import POSTGRES, Settings, with_settings

if TYPE_CHECKING:
    from models.reasons import Reasons


@with_settings(*POSTGRES, "threshold")
def explain(
    settings: Settings,
    conversation_id: Annotated[str, typer.Argument(help="The id of its source post.")],
    dump: Annotated[Path | None, typer.Option(help="Look in this dump, not in Postgres.")] = None,
    model: ModelFile = None,
    labels: LabelFile = None,
    as_json: AsJson = False,
) -> None:
    """Say why a conversation got its verdict."""
    from msgspec import json, structs

    from models import file, reasons
    from models.verdict import call

    if dump:
        from rumorwatch import offline

        loaded, windows = file.load(model), offline.read(dump).windows
        learner = offline.taught(loaded, windows, labels)
    elif model or labels:
        raise RumorwatchError("--model and --labels go with --dump: Postgres holds its own")
    else:
        from store import posts
        from streams.judge import Judge

        with settings.database().transaction(patience="1h") as connection:
            judge, windows = Judge(connection), posts.windows(connection, [conversation_id])
        loaded, learner = judge.model, judge.learner
    window = next((window for window in windows if window.id == conversation_id), None)
    if window is None:
        raise RumorwatchError(f"there is no conversation {conversation_id}")
    found = reasons.explain(window, loaded, learner)
    if settings.threshold is not None:
        found = structs.replace(found, label=call(found.probability, settings.threshold))
    if as_json:
        print(json.encode(found).decode())
    else:
        _show(window.source.text, found)


def _show(text: str, found: "Reasons") -> None:
    from rumorwatch.terminal import one_line

    print(one_line(text, 280))
    if found.probability is None:
        print("unscored: the model does not cover its language")
        return
    print(f"{found.label}, probability {found.probability:.3f}. Above zero is towards rumor.")
    sections = {
        "Shares of the log-odds": found.shares.items(),
        "Words": [(reason.text, reason.effect) for reason in found.words],
        "Author": [(reason.text, reason.effect) for reason in found.author],
        "Replies": [(reason.text, reason.effect) for reason in found.replies],
    }
    for title, lines in sections.items():
        if lines:
            print(f"\n{title}")
            print("\n".join(f"  {effect:+.2f}  {one_line(what, 90)}" for what, effect in lines))
