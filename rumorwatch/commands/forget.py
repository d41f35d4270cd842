from typing import Annotated

import typer

from posts.errors import RumorwatchError
from rumorwatch.settings import POSTGRES, Settings, with_settings

_CHUNK = 5_000


@with_settings(*POSTGRES, "threshold")
def forget(
    settings: Settings,
    post: Annotated[str | None, typer.Option(metavar="ID", help="Erase this post.")] = None,
    author: Annotated[
        str | None, typer.Option(metavar="ID", help="Erase this author's posts, now and to come.")
    ] = None,
) -> None:
    """Erase a post or an author for good."""
    from posts.fields import required_id
    from store import authors, posts
    from streams.step import Step

    if bool(post) == bool(author):
        raise RumorwatchError("give --post or --author")
    database, id_ = settings.database(), required_id(post or author)
    step = Step(database, threshold=settings.threshold)
    if post:
        with database.transaction() as connection:
            found = posts.is_stored(connection, id_)
        step.erase([id_])
        print(f"{'Erased' if found else 'No post is stored as'} {id_}. It is blocked from now on.")
        return
    with database.transaction() as connection:
        if not authors.post_ids(connection, id_) and (
            ids := authors.ids_of_handle(connection, id_)
        ):
            raise RumorwatchError(f"{id_} is a handle: give the author's id, {' or '.join(ids)}")
    with database.transaction("exclusive") as connection:
        authors.block(connection, id_)
    with database.transaction() as connection:  # no worker can add to these any more
        written = authors.post_ids(connection, id_)
    for start in range(0, len(written), _CHUNK):
        step.erase(written[start : start + _CHUNK])
    print(f"Erased {len(written):,} posts by {id_}. Any more are blocked from now on.")
