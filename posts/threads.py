"""Which conversation each post belongs to."""

from collections.abc import Iterable, Mapping

from posts.post import AccountDeletion, Deletion, Event, Post
from posts.record import Record
from posts.window import Window


def place(records: Mapping[str, Record], placed: Mapping[str, str | None]) -> dict[str, str | None]:
    """Each record's conversation, or `None` while its chain of parents is broken or circular.

    `placed` gives the conversations of parents that are not among `records`.
    """
    found: dict[str, str | None] = {}
    for record in records.values():
        chain = []
        id_: str | None = record.id
        conversation = None
        while id_ is not None:
            if id_ in found or id_ not in records:
                conversation = found[id_] if id_ in found else placed.get(id_)
                break
            found[id_] = None  # what a circle finds when it comes back here
            chain.append(id_)
            conversation, id_ = records[id_].named, records[id_].follows
        found.update(dict.fromkeys(chain, conversation))
    return found


class Threads:
    """Conversations held in memory, by the same rules as the stream keeps them in Postgres."""

    def __init__(self) -> None:
        self._records: dict[str, Record] = {}
        self._deleted_authors: set[str] = set()

    def add(self, events: Iterable[Event], conversation_id: str | None = None) -> None:
        for event in events:
            if isinstance(event, AccountDeletion):
                self._deleted_authors.add(event.author_id)
                continue
            record = Record.of(event, conversation_id).merge(self._records.get(event.id))
            self._records[record.id] = record
            if record.also_deletes:
                self.add([Deletion(record.also_deletes)])

    def windows(self) -> list[Window]:
        """One for each source, in the order in which the sources were first seen."""
        sources, replies = self._sort()
        return [Window.of(source, replies.get(id_, ())) for id_, source in sources.items()]

    def waiting(self) -> int:
        """How many posts have no source to belong to."""
        sources, replies = self._sort()
        return sum(len(posts) for id_, posts in replies.items() if id_ not in sources)

    def replies(self) -> int:
        """How many have a source, inside its window or not."""
        sources, replies = self._sort()
        return sum(len(posts) for id_, posts in replies.items() if id_ in sources)

    def _sort(self) -> tuple[dict[str, Post], dict[str | None, list[Post]]]:
        conversations = place(self._records, {})
        sources: dict[str, Post] = {}
        replies: dict[str | None, list[Post]] = {}
        for id_, record in self._records.items():
            if (post := record.post) is None or record.author_id in self._deleted_authors:
                continue
            if conversations[id_] == id_:
                sources[id_] = post
            else:
                replies.setdefault(conversations[id_], []).append(post)
        return sources, replies
