"""Twitter API v1.1: tweets and the stream's notices."""

from collections.abc import Mapping
from html import unescape

from msgspec import Raw, Struct, json

from posts.errors import Unreadable
from posts.fields import RawId, RawTime, optional_count, optional_id, optional_time, required_id
from posts.post import Author, Decoded, Deletion, Post, Repost, Skip

_NOTICES = ("limit", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning")
_TWEET_KEYS = frozenset({"id_str", "in_reply_to_status_id", "full_text", "retweeted_status"})
NO_LANGUAGE = frozenset({"", "und", "zxx", "qam", "qct", "qht", "qme", "qst", "art"})


class _Identified(Struct, gc=False):
    id: RawId = None
    id_str: str | None = None  # preferred: a JavaScript tool may have rounded `id`

    @property
    def required_id(self) -> str:
        return required_id(self.id_str or self.id)


class _User(_Identified):
    screen_name: str | None = None
    description: str | None = None
    verified: bool | None = None
    followers_count: int | None = None
    friends_count: int | None = None
    statuses_count: int | None = None
    favourites_count: int | None = None
    listed_count: int | None = None
    url: str | None = None
    location: str | None = None
    default_profile: bool | None = None
    default_profile_image: bool | None = None
    profile_image_url: str | None = None
    profile_background_image_url: str | None = None
    profile_use_background_image: bool | None = None
    created_at: RawTime = None


class _Entities(Struct, gc=False):
    media: list[Raw] | None = None


class _Body(_Identified):
    text: str | None = None
    full_text: str | None = None
    entities: _Entities | None = None


class _Delete(Struct, gc=False):
    status: _Identified


class _Tweet(_Body):
    extended_tweet: _Body | None = None
    in_reply_to_status_id: RawId = None
    in_reply_to_status_id_str: str | None = None
    created_at: RawTime = None
    lang: str | None = None
    retweet_count: int | str | None = None  # "100+" in the oldest tweets
    favorite_count: int | None = None
    is_quote_status: bool | None = None
    user: _User | None = None
    retweeted_status: _Identified | None = None
    delete: _Delete | None = None


_decode = json.Decoder(_Tweet, strict=False).decode


def recognises(fields: Mapping[str, Raw]) -> bool:
    if not _TWEET_KEYS.isdisjoint(fields):
        return True
    keys = ("user",) if "id" in fields else ("delete", *_NOTICES)
    return any(bytes(fields[key]).startswith(b"{") for key in keys if key in fields)


def read(payload: bytes, fields: Mapping[str, Raw]) -> Decoded:
    tweet = _decode(payload)
    if tweet.delete:
        return [Deletion(tweet.delete.status.required_id)]
    if tweet.retweeted_status:
        return [Repost(tweet.required_id, tweet.retweeted_status.required_id)]
    body = tweet.extended_tweet or tweet
    text = body.full_text or body.text or tweet.text
    if text is None and (text := body.full_text) is None:
        if notice := next((key for key in _NOTICES if key in fields), None):
            return Skip(f"{notice} notice")
        raise Unreadable("it has no text")
    post = Post(
        id=tweet.required_id,
        text=unescape(text),
        parent_id=optional_id(tweet.in_reply_to_status_id_str or tweet.in_reply_to_status_id),
        created_at=optional_time(tweet.created_at),
        author=_author(tweet.user) if tweet.user else None,
        language=None if tweet.lang in NO_LANGUAGE else tweet.lang,
        has_media=bool(body.entities.media) if body.entities else None,
        platform="twitter",
        reposts=optional_count(tweet.retweet_count) if type(tweet.retweet_count) is int else None,
        likes=optional_count(tweet.favorite_count),
        is_quote=tweet.is_quote_status,
    )
    return [post]


def _author(user: _User) -> Author:
    has_profile = user.screen_name is not None  # `trim_user` leaves only the id
    return Author(
        id=optional_id(user.id_str or user.id),
        handle=user.screen_name,
        description=(user.description or "") if has_profile else None,
        verified=user.verified,
        followers=optional_count(user.followers_count),
        following=optional_count(user.friends_count),
        posts=optional_count(user.statuses_count),
        likes=optional_count(user.favourites_count),
        listed=optional_count(user.listed_count),
        has_url=bool(user.url) if has_profile else None,
        has_location=bool(user.location) if has_profile else None,
        default_profile=user.default_profile,
        created_at=optional_time(user.created_at),
        has_avatar=bool(user.profile_image_url) if has_profile else None,
        default_avatar=user.default_profile_image,
        has_background=bool(user.profile_background_image_url) if has_profile else None,
        shows_background=user.profile_use_background_image,
    )
