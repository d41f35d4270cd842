"""All that is known about one post id.

Merging is commutative, associative and idempotent. That is why a window depends on which messages
were seen, and not on their order or on how often they came.
"""

from datetime import UTC, datetime
from hashlib import blake2b
from typing import Literal, TypeVar

from msgspec import Struct, json, structs

from posts.fields import MAX_ID_BYTES
from posts.post import Alias, Author, Deletion, Post, Repost

Link = Literal["repost", "alias"]
Name = TypeVar("Name", bound=str)
_UNEDITED = datetime.min.replace(tzinfo=UTC)


class Record(Struct, frozen=True, gc=False):
    id: str
    parent_id: str | None = None
    root_id: str | None = None  # the conversation that the payload names
    header_id: str | None = None  # the conversation that its producer named
    link: Link | None = None  # set where it only points at its parent
    deleted: bool = False
    # An edit may carry nothing but the new text, so the earliest version is kept beside the latest.
    earliest: Post | None = None
    latest: Post | None = None

    @classmethod
    def of(cls, event: Post | Repost | Alias | Deletion, header_id: str | None = None) -> "Record":
        if isinstance(event, Deletion):
            return cls(event.id, header_id=header_id, deleted=True)
        if not isinstance(event, Post):
            link: Link = "repost" if isinstance(event, Repost) else "alias"
            return cls(event.id, event.post_id, None, header_id, link)
        parent_id = event.anchor_id or event.parent_id
        links = None if parent_id == event.id else parent_id, event.conversation_id, header_id
        return cls(event.id, *links, earliest=event, latest=event)

    def merge(self, other: "Record | None") -> "Record":
        if other is None or other == self:
            return self
        deleted = self.deleted or other.deleted
        link = _least(self.link, other.link)
        seen = {self.earliest, self.latest, other.earliest, other.latest}
        versions = [] if deleted or link else sorted(filter(None, seen), key=_precedence)
        return Record(
            self.id,
            _least(self.parent_id, other.parent_id),
            _least(self.root_id, other.root_id),
            _least(self.header_id, other.header_id),
            link,
            deleted,
            *versions[:1],
            *versions[-1:],
        )

    def erased(self) -> "Record":
        """Its tombstone, which keeps the chain below it whole."""
        return structs.replace(self, deleted=True, earliest=None, latest=None)

    def slimmed(self) -> "Record":
        """One message's record, less a reply's profile, which is most of it and is never scored."""
        post = self.latest
        if not (post and post.author and self.named != self.id and (self.named or self.parent_id)):
            return self
        post = structs.replace(post, author=Author(post.author.id, post.author.handle))
        return structs.replace(self, earliest=post, latest=post)

    @property
    def post(self) -> Post | None:
        if self.earliest is None or self.latest is None or self.latest is self.earliest:
            return self.earliest
        return self.earliest.updated(self.latest)

    @property
    def also_deletes(self) -> str | None:
        """Deleting a post by its alias deletes the post."""
        return self.parent_id if self.deleted and self.link == "alias" else None

    @property
    def author_id(self) -> str | None:
        """The handle stands in where the platform gives no id."""
        author = post.author if (post := self.post) else None
        return (author.id or (author.handle or "")[:MAX_ID_BYTES] or None) if author else None

    @property
    def named(self) -> str | None:
        """Its conversation, where that is known without following the chain of parents."""
        if named := self.root_id or self.header_id:
            return named
        if self.parent_id:
            return None
        # A bare edit does not say whether it belongs to a source or a reply, so it waits.
        first = self.earliest
        is_source = self.deleted or (first and (first.created_at or not first.edited_at))
        return self.id if is_source else None

    @property
    def follows(self) -> str | None:
        """The parent whose conversation it shares, where nothing names one."""
        return None if self.root_id or self.header_id else self.parent_id


def _precedence(post: Post) -> tuple[datetime, bytes, int, bytes]:
    """The author counts last, and the fuller wins, so that slimming changes no window."""
    rest, author = json.encode(structs.replace(post, author=None)), json.encode(post.author)
    return post.edited_at or _UNEDITED, blake2b(rest).digest(), len(author), author


def _least(one: Name | None, other: Name | None) -> Name | None:
    return min(one, other) if one and other else one or other
