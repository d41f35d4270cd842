"""Mastodon: a status, or an event of its stream as `{"server": …, "event": …, "payload": …}`.

A post's id is its `uri`, which is the same on every server. Replies and deletions name it by an id
that is local to the server that sent them, so that id, with the server's name, is an alias.
"""

import re
from collections.abc import Mapping
from html import unescape
from urllib.parse import urlsplit

from msgspec import Raw, Struct, json

from posts.fields import RawId, RawTime, optional_count, optional_id, optional_time, required_id
from posts.payload import screened
from posts.post import Alias, Author, Decoded, Deletion, Post, Repost, Skip

_BREAK = re.compile(r"<br\s*+/?>|</(?:p|li|blockquote|pre|h\d)>", re.IGNORECASE)
_TAG = re.compile(r"<[^<>]*+>")  # a server sends only sanitised HTML, with every other < escaped


class _Account(Struct, gc=False):
    acct: str | None = None
    url: str | None = None
    note: str | None = None
    followers_count: int | None = None
    following_count: int | None = None
    statuses_count: int | None = None
    created_at: RawTime = None


class _Named(Struct, gc=False):
    uri: str


class _Status(_Named):
    id: RawId
    content: str | None = None
    spoiler_text: str | None = None
    url: str | None = None
    in_reply_to_id: RawId = None
    created_at: RawTime = None
    edited_at: RawTime = None
    language: str | None = None
    visibility: str | None = None
    media_attachments: list[Raw] | None = None
    reblog: _Named | None = None
    account: _Account | None = None


class Envelope(Struct, gc=False):
    event: str
    payload: Raw = Raw(b"null")
    server: str | None = None


_decode_status = json.Decoder(_Status, strict=False).decode
_decode_envelope = json.Decoder(Envelope).decode
_decode_id = json.Decoder(RawId).decode


def recognises(fields: Mapping[str, Raw]) -> bool:
    if "id" in fields:
        return "uri" in fields and "account" in fields and "content" in fields
    return (
        "event" in fields and "text" not in fields and ("payload" in fields or "stream" in fields)
    )


def read(payload: bytes, fields: Mapping[str, Raw]) -> Decoded:
    if "id" in fields:
        return _events(_decode_status(payload), server=None)
    envelope = _decode_envelope(payload)
    if envelope.event == "delete":
        return [Deletion(local_id(envelope.server, _decode_id(envelope.payload)))]
    if envelope.event not in ("update", "status.update"):
        return Skip("other event")
    status = bytes(envelope.payload)
    if status.startswith(b'"'):  # a WebSocket sends it as JSON inside a string
        status = screened(json.decode(status).encode())
    return _events(_decode_status(status), envelope.server)


def local_id(server: str | None, id_: RawId) -> str:
    return required_id(f"mastodon:{(server or '').lower()}/{required_id(id_)}")


def _events(status: _Status, server: str | None) -> Decoded:
    if status.visibility in ("private", "direct"):
        return Skip("private post")
    alias = Alias(local_id(server, status.id), required_id(status.uri))
    if status.reblog:
        return [Repost(alias.post_id, required_id(status.reblog.uri)), alias]
    parent = optional_id(status.in_reply_to_id)
    media = status.media_attachments
    post = Post(
        id=alias.post_id,
        text="\n".join(filter(None, (status.spoiler_text, _plain(status.content or "")))),
        parent_id=local_id(server, parent) if parent else None,
        created_at=optional_time(status.created_at),
        edited_at=optional_time(status.edited_at),
        author=_author(status.account) if status.account else None,
        language=status.language or None,
        has_media=None if media is None else bool(media),
        platform="mastodon",
        url=status.url or status.uri,
    )
    return [post, alias]


def _author(account: _Account) -> Author:
    handle = account.acct
    if handle and "@" not in handle and (home := urlsplit(account.url or "").hostname):
        handle = f"{handle}@{home}"  # a server leaves its own name off
    return Author(
        id=optional_id(account.url or handle),
        handle=handle,
        description=None if account.note is None else _plain(account.note),
        followers=optional_count(account.followers_count),
        following=optional_count(account.following_count),
        posts=optional_count(account.statuses_count),
        created_at=optional_time(account.created_at),
    )


def _plain(html: str) -> str:
    return unescape(_TAG.sub("", _BREAK.sub("\n", html))).strip()
