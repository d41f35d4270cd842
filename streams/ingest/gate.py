"""What passes: the sources that a watch matches, and whatever refers to something that passed."""

from collections.abc import Iterable, Sequence

from posts.post import AccountDeletion, Alias, Event, Post, Repost
from streams.ingest.watch import Watch


def is_source(event: Event) -> bool:
    return isinstance(event, Post) and set(links(event)) == {event.id}


def links(event: Event) -> list[str]:
    """The ids that it depends on. The one nearest to its conversation's source comes first."""
    if isinstance(event, AccountDeletion):
        return [event.author_id]
    if isinstance(event, Post):
        ids = event.conversation_id, event.anchor_id, event.parent_id, event.id
        return list(filter(None, ids))
    return [event.post_id, event.id] if isinstance(event, Repost | Alias) else [event.id]


def admit(payloads: Sequence[list[Event]], watch: Watch, known: set[str]) -> list[bool]:
    """Whether each passes. What does is added to `known`, the ids that have passed before."""
    passes = [any(_is_wanted(event, watch) for event in events) for events in payloads]
    for events, passed in zip(payloads, passes, strict=True):
        if passed:  # first, since a reply can overtake its source
            known.update(_names(events))
    for number, events in enumerate(payloads):
        if not passes[number] and any(not known.isdisjoint(links(event)) for event in events):
            passes[number] = True
            known.update(_names(events))
    return passes


def _is_wanted(event: Event, watch: Watch) -> bool:
    return isinstance(event, Post) and is_source(event) and watch.matches(event)


def _names(events: list[Event]) -> Iterable[str]:
    for event in events:
        if isinstance(event, Post | Repost | Alias):
            yield event.id
        if isinstance(event, Post) and event.author and event.author.id:
            yield event.author.id
