from datetime import timedelta
from typing import Annotated

import typer

from posts.errors import RumorwatchError
from rumorwatch.commands.arguments import Dump, Speed
from rumorwatch.settings import KAFKA, Settings, duration, with_settings


@with_settings(*KAFKA)
def replay(
    settings: Settings,
    dump: Dump,
    speed: Speed = None,
    rate: Annotated[float | None, typer.Option(min=1e-3, help="Messages a second.")] = None,
    labels: Annotated[
        float, typer.Option(min=0, max=1, help="Also send this share of the dump's labels.")
    ] = 0,
    label_delay: Annotated[
        timedelta,
        typer.Option(
            parser=duration, metavar="TIME", help="How long after its post.", show_default="10m"
        ),
    ] = timedelta(minutes=10),
) -> None:
    """Send a dump to Kafka in time order, at full speed by default."""
    from tqdm import tqdm

    from streams import topics
    from streams.producer import Producer
    from streams.replay import Recording

    if speed and rate:
        raise RumorwatchError("give --speed or --rate, not both")
    cluster = settings.cluster()
    topics.require(cluster, [cluster.posts, cluster.labels] if labels else [cluster.posts])
    with Recording(dump, labels, label_delay) as recording, Producer(cluster) as producer:
        playing = recording.play(producer, speed, rate)
        for _ in tqdm(playing, "Sending", len(recording), leave=False, disable=None):
            pass
    print(f"Sent {recording.posts:,} messages to {cluster.posts} and {recording.labels:,} labels.")
    if recording.too_large:
        raise RumorwatchError(
            f"{len(recording.too_large):,} were too large for Kafka; the first is "
            f"{recording.too_large[0]}"
        )
