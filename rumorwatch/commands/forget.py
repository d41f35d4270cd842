from typing import Annotated

import typer

from posts.errors import RumorwatchError
from rumorwatch.settings import POSTGRES, Settings, with_settings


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
    from posts.post import AccountDeletion, Deletion
    from store import authors, posts
    from streams.step import Step

    if bool(post) == bool(author):
        raise RumorwatchError("give --post or --author")
    database, id_ = settings.database(), required_id(post or author)
    with database.transaction() as connection:
        found = (
            int(posts.is_stored(connection, id_))
            if post
            else len(authors.post_ids(connection, [id_]))
        )
        if author and not found and (ids := authors.ids_of_handle(connection, id_)):
            raise RumorwatchError(f"{id_} is a handle: give the author's id, {' or '.join(ids)}")
    step = Step(database, threshold=settings.threshold)
    step.erase(Deletion(id_) if post else AccountDeletion(id_))
    if found:
        print(f"Erased {found:,} posts. Should any come again, they are blocked.")
    else:
        kind = "post" if post else "author"
        print(
            f"Nothing was erased: no stored {kind} has the id {id_}. Only that id is now blocked."
        )
