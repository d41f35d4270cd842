"""X API v2: a stream's lines, a search's pages, twarc's flattened posts, and compliance events."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from html import unescape

from msgspec import Raw, Struct, json

from posts.errors import Unreadable
from posts.fields import RawId, RawTime, optional_count, optional_id, optional_time, required_id
from posts.post import AccountDeletion, Alias, Author, Decoded, Deletion, Event, Post, Repost, Skip
from posts.twitter import NO_LANGUAGE

_FIRST_ID_AT = datetime(2010, 11, 4, 1, 42, 54, 657_000, UTC)
_EDITABLE_FOR = timedelta(days=1)  # at the very most
# A post with none of these has only fields that our own schema reads in the same way.
_POST_KEYS = (
    "edit_history_tweet_ids",
    "edit_history_post_ids",
    "referenced_tweets",
    "referenced_posts",
    "note_tweet",
    "note_post",
    "public_metrics",
    "reply_settings",
    "__twarc",
)
_RESPONSE_KEYS = ("data", "errors", "meta", "connection_issue", "user_delete", "tweet_edit")


class _Identified(Struct, gc=False):
    id: RawId = None


class _Reference(_Identified):
    type: str | None = None


class _Metrics(Struct, gc=False):
    followers_count: int | None = None
    following_count: int | None = None
    tweet_count: int | None = None
    post_count: int | None = None
    like_count: int | None = None
    listed_count: int | None = None


class _User(_Identified):
    username: str | None = None
    description: str | None = None
    verified: bool | None = None
    url: str | None = None
    location: str | None = None
    created_at: RawTime = None
    public_metrics: _Metrics | None = None


class _Note(Struct, gc=False):
    text: str | None = None


class _Attachments(Struct, gc=False):
    media_keys: list[str] | None = None


class _Notice(Struct, gc=False):
    tweet: _Identified | None = None
    post: _Identified | None = None
    user: _Identified | None = None
    edit_tweet_ids: list[RawId] | None = None


class _Datum(_Identified):
    """A post, or an event about one."""

    text: str | None = None
    note_tweet: _Note | None = None
    note_post: _Note | None = None
    referenced_tweets: list[_Reference] | None = None
    referenced_posts: list[_Reference] | None = None
    edit_history_tweet_ids: list[RawId] | None = None
    edit_history_post_ids: list[RawId] | None = None
    conversation_id: RawId = None
    created_at: RawTime = None
    lang: str | None = None
    attachments: _Attachments | None = None
    public_metrics: _Metrics | None = None
    author_id: RawId = None
    author: _User | None = None
    delete: _Notice | None = None
    user_delete: _Notice | None = None
    tweet_edit: _Notice | None = None


class _Includes(Struct, gc=False):
    users: list[_User] | None = None


class _Response(Struct, gc=False):
    data: _Datum | list[_Datum] | None = None
    includes: _Includes | None = None


_decode_datum = json.Decoder(_Datum, strict=False).decode
_decode_response = json.Decoder(_Response, strict=False).decode
_decode_keys = json.Decoder(dict[str, Raw] | list[Raw] | str | float | bool | None).decode


def recognises(fields: Mapping[str, Raw]) -> bool:
    if "id" in fields or "text" in fields:
        return "parent_id" not in fields and any(key in fields for key in _POST_KEYS)
    if "delete" in fields:  # v1.1 has the same key, and calls what was deleted a status
        notice = _decode_keys(fields["delete"])
        return isinstance(notice, dict) and ("tweet" in notice or "post" in notice)
    return any(key in fields for key in _RESPONSE_KEYS)


def read(payload: bytes, fields: Mapping[str, Raw]) -> Decoded:
    if any(key in fields for key in ("id", "text", "delete", "user_delete", "tweet_edit")):
        return _events(_decode_datum(payload), {})
    response = _decode_response(payload)
    if not response.data:
        failed = "errors" in fields or "connection_issue" in fields
        return Skip("error notice" if failed else "empty page")
    if isinstance(response.data, _Datum) and _is_other_notice(response.data, fields["data"]):
        return Skip("compliance notice")
    data = response.data if isinstance(response.data, list) else [response.data]
    users = {optional_id(user.id): user for user in (response.includes or _Includes()).users or ()}
    return [event for datum in data for event in _events(datum, users)]


def minted_at(id_: str) -> datetime | None:
    """An id holds the millisecond at which it was made."""
    if id_.isdecimal() and len(id_) < 20:
        return _FIRST_ID_AT + timedelta(milliseconds=int(id_) >> 22)
    return None


def _is_other_notice(datum: _Datum, raw: Raw) -> bool:
    """Such as a suspension, which can be lifted and so deletes nothing."""
    return datum == _Datum() and b'"event_at"' in bytes(raw)


def _events(datum: _Datum, users: Mapping[str | None, _User]) -> list[Event]:
    if datum.delete:
        return [Deletion(required_id((datum.delete.tweet or datum.delete.post or datum).id))]
    if datum.user_delete:
        return [AccountDeletion(required_id((datum.user_delete.user or datum).id))]
    if datum.tweet_edit:
        if aliases := _aliases(list(map(required_id, datum.tweet_edit.edit_tweet_ids or ()))):
            return aliases
        raise Unreadable("it tells of an edit, but lists no versions")
    references = {it.type: it.id for it in datum.referenced_tweets or datum.referenced_posts or ()}
    if original := references.get("retweeted") or references.get("reposted"):
        return [Repost(required_id(datum.id), required_id(original))]
    history = datum.edit_history_tweet_ids or datum.edit_history_post_ids or ()
    versions = list(dict.fromkeys(map(required_id, [*history, datum.id])))
    post = _post(datum, versions, optional_id(references.get("replied_to")), users)
    return [post, *_aliases(versions)]


def _aliases(versions: list[str]) -> list[Event]:
    return [Alias(id_, versions[0]) for id_ in versions[1:] if id_ != versions[0]]


def _post(
    datum: _Datum, versions: list[str], parent_id: str | None, users: Mapping[str | None, _User]
) -> Post:
    note = datum.note_tweet or datum.note_post
    if (text := (note and note.text) or datum.text) is None:
        raise Unreadable("it has no text")
    # Each version of an edited source names itself as the root, so the root may be an alias.
    root_id = optional_id(datum.conversation_id)
    anchor_id = None if root_id in versions else root_id
    created_at, edited_at = _times(datum, versions[0])
    author_id = optional_id(datum.author_id)
    user = datum.author or users.get(author_id) or _User(author_id)
    # X leaves out an empty field. Only a post that came with its extras is known to have no media.
    has_extras = datum.attachments or datum.public_metrics
    return Post(
        id=versions[0],
        text=unescape(text),
        parent_id=parent_id,
        conversation_id=versions[0] if edited_at and not (parent_id or anchor_id) else None,
        anchor_id=anchor_id,
        created_at=created_at,
        edited_at=edited_at,
        author=_author(user, author_id) if user.id or user.username else None,
        language=None if datum.lang in NO_LANGUAGE else datum.lang,
        has_media=bool(datum.attachments and datum.attachments.media_keys) if has_extras else None,
        platform="twitter",  # the ids are those of v1.1, so a post can come by both
    )


def _times(datum: _Datum, first_id: str) -> tuple[datetime | None, datetime | None]:
    """When it was created and edited. An edit states its own time as its `created_at`."""
    stated, id_ = optional_time(datum.created_at), required_id(datum.id)
    if id_ == first_id:
        return stated, None
    if not (edited_at := stated or minted_at(id_)):
        raise Unreadable("it is an edit with no time")
    first = minted_at(first_id)
    if first and abs(edited_at - first) < _EDITABLE_FOR:
        return first.replace(microsecond=0), edited_at
    return None, edited_at


def _author(user: _User, author_id: str | None) -> Author:
    metrics = user.public_metrics or _Metrics()
    has_profile = user.description is not None
    posts = metrics.post_count if metrics.tweet_count is None else metrics.tweet_count
    return Author(
        id=optional_id(user.id) or author_id,
        handle=user.username,
        description=user.description,
        verified=user.verified,
        followers=optional_count(metrics.followers_count),
        following=optional_count(metrics.following_count),
        posts=optional_count(posts),
        likes=optional_count(metrics.like_count),
        listed=optional_count(metrics.listed_count),
        has_url=bool(user.url) if has_profile else None,
        has_location=bool(user.location) if has_profile else None,
        created_at=optional_time(user.created_at),
    )
