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
    # Only the papers' models read the rest.
    mutual_followers: int | None = None
    gender: str | None = None  # "m" or "f"
    location: str | None = None  # where the platform has a list to choose from
    has_avatar: bool | None = None
    default_avatar: bool | None = None
    has_background: bool | None = None
    shows_background: bool | None = None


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
    url: str | None = None  # where a person can see it, if that cannot be told from its id
    # Its conversation, where the platform may name that by an `Alias` of the source.
    anchor_id: str | None = None
    # Only the papers' models read the rest. A dump's counts were read long after the post was made.
    reposts: int | None = None
    comments: int | None = None
    likes: int | None = None
    is_quote: bool | None = None

    def updated(self, edit: "Post") -> "Post":
        """The edit, with whatever it leaves out taken from this version."""
        stated = {name: value for name, value in structs.asdict(edit).items() if value is not None}
        return structs.replace(self, **stated)


class Repost(Struct, frozen=True, gc=False):
    """It adds to a conversation's spread, and is no part of its window."""

    id: str
    post_id: str


class Alias(Struct, frozen=True, gc=False):
    """Another id for a post, such as the one that X gives to each edit."""

    id: str
    post_id: str


class Deletion(Struct, frozen=True, gc=False):
    id: str


class AccountDeletion(Struct, frozen=True, gc=False):
    """Deletes all the posts of an author, whether they have arrived or not."""

    author_id: str


class Skip(Struct, frozen=True, gc=False):
    """A sound message that changes nothing, such as a like or a rate-limit notice."""

    reason: str


Event = Post | Repost | Alias | Deletion | AccountDeletion
Decoded = list[Event] | Skip  # what one payload holds; the list is never empty
