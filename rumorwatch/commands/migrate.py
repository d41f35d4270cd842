from typing import Annotated

import typer

from rumorwatch.settings import KAFKA, POSTGRES, Settings, with_settings


@with_settings(*KAFKA, "input_topics", *POSTGRES)
def migrate(
    settings: Settings,
    sql: Annotated[bool, typer.Option("--sql", help="Print the SQL and change nothing.")] = False,
    partitions: Annotated[
        int, typer.Option(min=1, help="For new topics. No more workers than this can be busy.")
    ] = 6,
) -> None:
    """Create or upgrade the tables and the topics."""
    from store import registry, schema
    from streams import topics
    from streams.recount import notice_new_topics

    if sql:
        print(schema.upgrade_sql(settings.schema), end="")
        return
    cluster, database = settings.cluster(), settings.database(migrated=False)
    schema.upgrade(database)
    registry.seed(database)
    print(f"The tables in schema {settings.schema} are up to date.")
    created = topics.create(cluster, partitions)
    notice_new_topics(cluster, database)
    print(f"Created the topics {', '.join(created)}." if created else "The topics exist.")
