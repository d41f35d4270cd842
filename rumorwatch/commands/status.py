from typing import TYPE_CHECKING

from rumorwatch.commands.arguments import AsJson
from rumorwatch.settings import POSTGRES, READERS, Settings, with_settings

if TYPE_CHECKING:
    from store.summary import Summary


@with_settings(*READERS, *POSTGRES)
def status(settings: Settings, as_json: AsJson = False) -> None:
    """Show the model, the verdicts, the lag and live accuracy."""
    from msgspec import json, structs

    from store.summary import summarise
    from streams import topics

    with settings.database().transaction() as connection:
        summary = summarise(connection)
    lag = None
    try:
        lag = topics.lag(settings.cluster()) if settings.kafka else None
    finally:  # what Postgres knows is most wanted when Kafka is away
        if as_json:
            print(json.encode(structs.asdict(summary) | {"lag": lag}).decode())
        else:
            print("\n".join(f"{name:<14} {value}" for name, value in _lines(summary, lag)))


def _lines(summary: "Summary", lag: dict[str, int] | None) -> list[tuple[str, str]]:
    def listed(counts: dict[str, int]) -> str:
        return ", ".join(f"{number:,} {name}" for name, number in counts.items()) or "none"

    behind = {f"on {topic}": number for topic, number in (lag or {}).items()}
    accuracy = "no verdict has been labelled yet"
    if live := summary.live_accuracy:
        accuracy = (
            f"{live.accuracy:.3f} of {live.labelled:,}: {live.caught:,} rumors caught, "
            f"{live.missed:,} missed, {live.false_alarms:,} false alarms"
        )
    return [
        ("Model", summary.model_version + (" (rescoring)" if summary.rescoring else "")),
        ("Verdicts", listed(summary.verdicts)),
        ("Labelled", f"{summary.labelled:,}"),
        ("Live accuracy", accuracy),
        ("Waiting", f"{summary.waiting_posts:,} posts with no source"),
        ("Unsent", f"{summary.unsent:,} verdicts"),
        ("Lag", listed(behind) if lag is not None else "unknown without Kafka"),
        *(("Read", f"{topic}: {listed(counts)}") for topic, counts in summary.messages.items()),
    ]
