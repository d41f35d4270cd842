"""All that is known about one post id.

Merging is commutative, associative and idempotent. That is why a window depends on which messages
were seen, and not on their order or on how often they came.
"""

from datetime import UTC, datetime
from hashlib import blake2b

from msgspec import Struct, json

from posts.post import Deletion, Post

_UNEDITED = datetime.min.replace(tzinfo=UTC)


class Record(Struct, frozen=True, gc=False):
    id: str
    parent_id: str | None = None
    root_id: str | None = None  # the conversation that the payload names
    header_id: str | None = None  # the conversation that its producer named
    deleted: bool = False
    # An edit may carry nothing but the new text, so the earliest version is kept beside the latest.
    earliest: Post | None = None
    latest: Post | None = None

    @classmethod
    def of(cls, message: Post | Deletion, header_id: str | None = None) -> "Record":
        if isinstance(message, Deletion):
            return cls(message.id, header_id=header_id, deleted=True)
        parent_id = None if message.parent_id == message.id else message.parent_id
        root_id = message.conversation_id
        return cls(message.id, parent_id, root_id, header_id, False, message, message)

    def merge(self, other: "Record | None") -> "Record":
        if other is None or other == self:
            return self
        deleted = self.deleted or other.deleted
        seen = {self.earliest, self.latest, other.earliest, other.latest}
        versions = [] if deleted else sorted(filter(None, seen), key=_precedence)
        return Record(
            self.id,
            _least(self.parent_id, other.parent_id),
            _least(self.root_id, other.root_id),
            _least(self.header_id, other.header_id),
            deleted,
            *versions[:1],
            *versions[-1:],
        )

    def erased(self) -> "Record":
        """Its tombstone, which keeps the chain below it whole."""
        return Record(self.id, self.parent_id, self.root_id, self.header_id, deleted=True)

    @property
    def post(self) -> Post | None:
        if self.earliest is None or self.latest is None or self.latest is self.earliest:
            return self.earliest
        return self.earliest.updated(self.latest)

    @property
    def author_id(self) -> str | None:
        """The handle stands in where the platform gives no id."""
        post = self.post
        return (post.author.id or post.author.handle) if post and post.author else None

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


def _precedence(post: Post) -> tuple[datetime, bytes]:
    return post.edited_at or _UNEDITED, blake2b(json.encode(post)).digest()


def _least(one: str | None, other: str | None) -> str | None:
    return min(one, other) if one and other else one or other
