"""What a message can hold, whichever platform it came from. `None` means unknown, never zero."""

from datetime import datetime

from msgspec import Struct, structs


class Author(Struct, frozen=True, omit_defaults=True, gc=False):
    id: str | None = None
    handle: str | None = None
    description: str | None = None
    verified: bool | None = None
    followers: int | None = None
    following: int | None = None
    posts: int | None = None
    likes: int | None = None
    listed: int | None = None
    has_url: bool | None = None
    has_location: bool | None = None
    default_profile: bool | None = None
    created_at: datetime | None = None


class Post(Struct, frozen=True, omit_defaults=True, gc=False):
    """One version of a source post or a reply. Times are in UTC."""

    id: str
    text: str
    parent_id: str | None = None
    conversation_id: str | None = None
    created_at: datetime | None = None
    edited_at: datetime | None = None
    author: Author | None = None
    language: str | None = None
    has_media: bool | None = None
    platform: str | None = None

    def updated(self, edit: "Post") -> "Post":
        """The edit, with whatever it leaves out taken from this version."""
        stated = {name: value for name, value in structs.asdict(edit).items() if value is not None}
        return structs.replace(self, **stated)


class Deletion(Struct, frozen=True, gc=False):
    id: str


class Skip(Struct, frozen=True, gc=False):
    """A sound message that is neither a source nor a reply, such as a retweet."""

    reason: str
