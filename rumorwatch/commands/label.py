from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from posts.errors import RumorwatchError
from rumorwatch.commands.arguments import login_name
from rumorwatch.settings import KAFKA, POSTGRES, Settings, with_settings

if TYPE_CHECKING:
    from posts.label import Label


@with_settings(*KAFKA, *POSTGRES)
def label(
    settings: Settings,
    conversation_id: Annotated[str | None, typer.Argument(help="The source post's id.")] = None,
    label: Annotated[str | None, typer.Argument(help="rumor, non-rumor or withdrawn.")] = None,
    file: Annotated[Path | None, typer.Option(help="Send every label in this table.")] = None,
    labeler: Annotated[
        str | None,
        typer.Option(envvar="RUMORWATCH_LABELER", help="Who says so. Your login name, if unset."),
    ] = None,
    note: Annotated[str | None, typer.Option(help="Why.")] = None,
    veracity: Annotated[
        Literal["confirmed", "debunked"] | None,
        typer.Option(help="What became of the claim. It is kept, and trains nothing."),
    ] = None,
    withdraw_all: Annotated[
        str | None, typer.Option(metavar="LABELER", help="Withdraw all that this labeler gave.")
    ] = None,
) -> None:
    """Send a reviewer's label, or a file of them."""
    from msgspec import json, structs

    from posts import dumps
    from posts.label import ANONYMOUS, dated
    from streams import topics
    from streams.producer import Producer

    if sum(map(bool, (conversation_id, file, withdraw_all))) != 1 or (
        conversation_id and not label
    ):
        raise RumorwatchError("give an id and a label, or --file, or --withdraw-all")
    if (note or veracity) and not conversation_id:
        raise RumorwatchError("--note and --veracity go with one id: a file has columns for them")
    labeler = labeler or login_name()
    cluster, now = settings.cluster(), datetime.now(UTC)
    if withdraw_all:
        labels = _withdrawals(settings, withdraw_all, now)
    elif file:
        labels = [
            structs.replace(it, labeler=labeler) if it.labeler == ANONYMOUS else it
            for it in dated(dumps.read_labels(file), now)
        ]
    else:
        fields = {"labeler": labeler, "note": note, "veracity": veracity}
        typed = {"conversation_id": conversation_id, "label": label, **fields}
        labels = [_checked(json.encode(typed), conversation_id, now)]
    for it in labels:  # all or none: the worker would reject these, and nobody would be told
        _checked(json.encode(it), it.conversation_id, now)
    topics.require(cluster, [cluster.labels])
    with Producer(cluster) as producer:
        for it in labels:
            producer.label(it)
    print(f"Sent {len(labels):,} to {cluster.labels}.")


def _checked(payload: bytes, conversation_id: str | None, now: datetime) -> "Label":
    from posts.label_message import decode_label

    try:
        return decode_label(payload, now)
    except RumorwatchError as error:
        raise RumorwatchError(f"the label for {conversation_id} cannot be sent: {error}") from None


def _withdrawals(settings: Settings, labeler: str, now: datetime) -> list["Label"]:
    from posts.label import MOMENT, Label
    from store import labels

    with settings.database().transaction() as connection:
        standing = labels.standing_of(connection, labeler)
    if not standing:
        raise RumorwatchError(f"no label from {labeler} stands")
    return [
        Label(it.conversation_id, None, labeler, max(now, it.labelled_at + MOMENT))
        for it in standing
    ]
