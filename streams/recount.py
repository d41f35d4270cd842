"""A topic that is made anew numbers its messages from zero, so counting has to start there too."""

from store import progress
from store.database import Database
from streams import topics
from streams.cluster import Cluster


def notice_new_topics(cluster: Cluster, database: Database) -> None:
    # In this order, a running worker cannot make an offset look as if it were past the end.
    with database.transaction() as connection:
        counted = progress.offsets(connection)
    ends = topics.ends(cluster)
    with database.transaction() as connection:
        for part, offset in sorted(counted.items()):
            if offset > ends.get(part, offset):
                progress.start_over(connection, *part, was=offset)
