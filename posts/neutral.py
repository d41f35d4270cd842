"""Our own schema, for any other platform and for the rows of a table. See `schema.json`."""

from collections.abc import Mapping

from msgspec import Raw, Struct, json

from posts.errors import Unreadable
from posts.fields import RawId, RawTime, optional_count, optional_id, optional_time, required_id
from posts.post import Author, Decoded, Deletion, Post


class Message(Struct, gc=False):
    id: RawId = None
    text: str | None = None
    deleted: bool | None = None
    parent_id: RawId = None
    conversation_id: RawId = None
    created_at: RawTime = None
    edited_at: RawTime = None
    language: str | None = None
    has_media: bool | None = None
    platform: str | None = None
    url: str | None = None
    author_id: RawId = None
    author_handle: str | None = None
    author_description: str | None = None
    author_verified: bool | None = None
    author_followers: int | None = None
    author_following: int | None = None
    author_posts: int | None = None
    author_likes: int | None = None
    author_listed: int | None = None
    author_has_url: bool | None = None
    author_has_location: bool | None = None
    author_default_profile: bool | None = None
    author_created_at: RawTime = None
    repost_count: int | None = None
    comment_count: int | None = None
    like_count: int | None = None
    author_mutual_followers: int | None = None
    author_gender: str | None = None
    author_location: str | None = None
    author_default_avatar: bool | None = None


_decode = json.Decoder(Message, strict=False).decode
_NOBODY = Author()


def recognises(fields: Mapping[str, Raw]) -> bool:
    return "id" in fields or "text" in fields


def read(payload: bytes, fields: Mapping[str, Raw]) -> Decoded:
    message = _decode(payload)
    if message.deleted:
        return [Deletion(required_id(message.id))]
    if message.text is None:
        raise Unreadable("it has no text")
    author = Author(
        id=optional_id(message.author_id),
        handle=message.author_handle,
        description=message.author_description,
        verified=message.author_verified,
        followers=optional_count(message.author_followers),
        following=optional_count(message.author_following),
        posts=optional_count(message.author_posts),
        likes=optional_count(message.author_likes),
        listed=optional_count(message.author_listed),
        has_url=message.author_has_url,
        has_location=message.author_has_location,
        default_profile=message.author_default_profile,
        created_at=optional_time(message.author_created_at),
        mutual_followers=optional_count(message.author_mutual_followers),
        gender=message.author_gender or None,
        location=message.author_location,
        default_avatar=message.author_default_avatar,
    )
    post = Post(
        id=required_id(message.id),
        text=message.text,
        parent_id=optional_id(message.parent_id),
        conversation_id=optional_id(message.conversation_id),
        created_at=optional_time(message.created_at),
        edited_at=optional_time(message.edited_at),
        author=None if author == _NOBODY else author,
        language=message.language or None,
        has_media=message.has_media,
        platform=message.platform or None,
        url=message.url or None,
        reposts=optional_count(message.repost_count),
        comments=optional_count(message.comment_count),
        likes=optional_count(message.like_count),
    )
    return [post]
