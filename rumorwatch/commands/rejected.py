from typing import Annotated

import typer

from rumorwatch.settings import READERS, Settings, with_settings


@with_settings(*READERS)
def rejected(
    settings: Settings,
    resend: Annotated[
        bool, typer.Option("--resend", help="Send them back to the topics that they came from.")
    ] = False,
) -> None:
    """List the messages that could not be read, or send them again."""
    from rumorwatch.terminal import one_line
    from streams import rejected

    cluster = settings.cluster()
    if resend:
        sent, left = rejected.resend(cluster)
        print(f"Sent {sent:,} again. Any that fail again are listed anew.")
        if left:
            print(f"Passed over {left:,} that are too large.")
        return
    count = 0
    for count, it in enumerate(rejected.pending(cluster), 1):  # noqa: B007
        start = (it.value or b"")[:400].decode(errors="replace")
        print(f"{one_line(it.origin, 300)}  {one_line(it.reason, 200)}\n    {one_line(start, 96)}")
    print(f"{count:,} rejected messages have not been sent again.")
