from typing import Annotated

import typer

from rumorwatch.settings import POSTGRES, READERS, Settings, with_settings


@with_settings(*READERS, *POSTGRES, "threshold")
def worker(
    settings: Settings,
    batch_size: Annotated[
        int, typer.Option(min=1, max=50_000, help="The most messages in one transaction.")
    ] = 5_000,
) -> None:
    """Run the Faust agents. Start more to scale."""
    from store import rescoring
    from streams import topics, worker
    from streams.producer import Producer
    from streams.step import Step

    cluster, database = settings.cluster(), settings.database()
    topics.require(cluster, [*cluster.inputs, cluster.labels, cluster.verdicts, cluster.rejected])
    with database.transaction() as connection:
        rescoring.ask_again(connection)  # the threshold may have changed
    with Producer(cluster) as producer:
        worker.run(cluster, Step(database, producer, settings.threshold), batch_size)
