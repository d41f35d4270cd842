from typing import Annotated

import typer

from rumorwatch.settings import POSTGRES, READERS, Settings, with_settings


@with_settings(*READERS, *POSTGRES, "threshold")
def worker(
    settings: Settings,
    batch_size: Annotated[
        int, typer.Option(min=1, max=50_000, help="The most messages in one transaction.")
    ] = 5_000,
    listen: Annotated[
        str | None,
        typer.Option(
            envvar="RUMORWATCH_LISTEN",
            metavar="[HOST:]PORT",
            help="Serve /health, /ready and /metrics. With no host, on loopback.",
        ),
    ] = None,
) -> None:
    """Run the Faust agents. Start more to scale."""
    from store import rescoring
    from streams import topics, worker
    from streams.metrics import Metrics
    from streams.producer import Producer
    from streams.recount import notice_new_topics
    from streams.step import Step

    address = _address(listen) if listen else None
    cluster, database = settings.cluster(), settings.database()
    topics.require(cluster, [*cluster.inputs, cluster.labels, cluster.verdicts, cluster.rejected])
    notice_new_topics(cluster, database)
    with database.transaction() as connection:
        rescoring.ask_again(connection)  # the threshold may have changed
    with Producer(cluster) as producer:
        metrics = Metrics(cluster, producer)
        step = Step(database, metrics, settings.threshold)
        # Before it joins the group, so that no partition waits on a worker that is not ready.
        step.judge.model.prepare()
        step.judge.learner.prepare()
        worker.run(cluster, step, metrics, batch_size, address)


def _address(listen: str) -> tuple[str, int]:
    host, _, port = listen.rpartition(":")
    if not port.isdecimal() or int(port) > 65_535:
        raise typer.BadParameter("it must be PORT or HOST:PORT", param_hint="--listen")
    return host.strip("[]") or "127.0.0.1", int(port)
