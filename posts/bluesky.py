"""Bluesky's Jetstream, v1 and v2. An event may carry its author's `profile`, added by `ingest`."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta

from msgspec import Raw, Struct, field, json

from posts.errors import Unreadable
from posts.fields import RawTime, optional_count, optional_time, required_id
from posts.post import AccountDeletion, Author, Decoded, Deletion, Post, Repost, Skip

POSTS, REPOSTS = "app.bsky.feed.post", "app.bsky.feed.repost"
MICROSECOND = timedelta(microseconds=1)
EPOCH = datetime.fromtimestamp(0, UTC)

# Anyone can invent a collection, and a reason for skipping becomes a counter. So they are few.
_SKIPPED = {
    "app.bsky.feed.like": "like",
    "app.bsky.graph.follow": "follow",
    "app.bsky.graph.block": "block",
    "identity": "identity event",
    "account": "account status",
    "sync": "sync event",
    "info": "stream notice",
    "error": "error notice",
}
_MEDIA = ("images", "video", "gallery", "recordWithMedia")


class _Reference(Struct, gc=False):
    uri: str

    @property
    def id(self) -> str:
        """A record is whatever its author wrote, and must not name another platform's post."""
        if not self.uri.startswith("at://"):
            raise Unreadable("it refers to a post by something other than an at:// address")
        return required_id(self.uri)


class _Reply(Struct, gc=False):
    root: _Reference
    parent: _Reference


class _Typed(Struct, gc=False):
    type: str = field(name="$type", default="")
    uri: str | None = None


class _Span(Struct, rename="camel", gc=False):
    byte_start: int
    byte_end: int


class _Facet(Struct, gc=False):
    index: _Span
    features: list[_Typed]


class _Post(Struct, gc=False):
    text: str
    reply: _Reply | None = None
    langs: list[str] | None = None
    embed: _Typed | None = None
    facets: list[_Facet] | None = None


class _Repost(Struct, gc=False):
    subject: _Reference


class _Verification(Struct, rename="camel", gc=False):
    verified_status: str | None = None


class Profile(Struct, rename="camel", omit_defaults=True, gc=False):
    """The part of what `app.bsky.actor.getProfiles` gives that is used."""

    did: str | None = None
    handle: str | None = None
    description: str | None = None
    website: str | None = None
    followers_count: int | None = None
    follows_count: int | None = None
    posts_count: int | None = None
    created_at: RawTime = None
    verification: _Verification | None = None


class _Account(Struct, gc=False):
    status: str | None = None


class _Commit(Struct, gc=False):
    operation: str = ""
    collection: str = ""
    rkey: str = ""
    record: Raw = Raw(b"null")


class Frame(_Commit):
    """An event of either version. v1 nests the commit in the event, and v2 the event in a frame."""

    type: str = field(name="$type", default="")
    payload: "Frame | None" = None
    commit: _Commit | None = None
    kind: str = ""
    did: str = ""
    seq: int | None = None
    time_us: int | None = None
    time: str | None = None
    account: _Account | None = None
    profile: Profile | None = None

    @property
    def event(self) -> "Frame":
        return self.payload or self

    @property
    def name(self) -> str:
        return self.kind or self.type.rpartition("#")[2]

    @property
    def seen_at(self) -> datetime | None:
        """The server's time. A record's own `createdAt` is only its author's claim."""
        moment = optional_time(self.time) if self.time_us is None else self.time_us
        if isinstance(moment, datetime):
            moment = (moment - EPOCH) // MICROSECOND
        if moment is not None and not 0 <= moment < 10**17:
            raise Unreadable("its time is out of range")
        return None if moment is None else EPOCH + moment * MICROSECOND


decode_frame = json.Decoder(Frame).decode
_decode_post = json.Decoder(_Post).decode
_decode_repost = json.Decoder(_Repost).decode


def recognises(fields: Mapping[str, Raw]) -> bool:
    if "text" in fields or "id" in fields:
        return False
    if "$type" in fields:
        return "payload" in fields or "error" in fields or "seq" in fields
    return "did" in fields and "kind" in fields


def read(payload: bytes, fields: Mapping[str, Raw]) -> Decoded:
    frame = decode_frame(payload)
    event = frame.event
    if event.account and event.account.status == "deleted":
        return [AccountDeletion(_did(event))]
    commit = event.commit or event
    if event.name != "commit" and not commit.collection:
        return Skip(_SKIPPED.get(event.name, "other event"))
    if not commit.collection or not commit.rkey:
        raise Unreadable("it is a commit that names no record")
    if commit.collection not in (POSTS, REPOSTS):
        return Skip(_SKIPPED.get(commit.collection, "other record"))
    id_ = required_id(f"at://{_did(event)}/{commit.collection}/{commit.rkey}")
    if commit.operation == "delete":
        return [Deletion(id_)]
    if commit.collection == REPOSTS:
        return [Repost(id_, _decode_repost(commit.record).subject.id)]
    return [_post(id_, event, commit, frame.profile)]


def _did(event: Frame) -> str:
    if not event.did.startswith("did:"):
        raise Unreadable("its account is not named by a DID")
    return required_id(event.did)


def _post(id_: str, event: Frame, commit: _Commit, profile: Profile | None) -> Post:
    record, seen_at = _decode_post(commit.record), event.seen_at
    if seen_at is None:
        raise Unreadable("it has no time")
    is_edit = commit.operation == "update"
    # A post is sent at once and again with its author's profile. The second has to win.
    edited_at = seen_at + MICROSECOND if profile else seen_at if is_edit else None
    return Post(
        id=id_,
        text=_with_whole_links(record),
        parent_id=record.reply.parent.id if record.reply else None,
        conversation_id=record.reply.root.id if record.reply else id_ if is_edit else None,
        created_at=None if is_edit else seen_at,
        edited_at=edited_at,
        author=_author(_did(event), profile),
        language=(record.langs[0] or None) if record.langs else None,
        has_media=bool(record.embed and record.embed.type.rpartition(".")[2] in _MEDIA),
        platform="bluesky",
    )


def _with_whole_links(record: _Post) -> str:
    """The text shows a link cut short and with no scheme, which would be read as words."""
    links = sorted(
        (facet.index.byte_start, facet.index.byte_end, feature.uri)
        for facet in record.facets or ()
        for feature in facet.features
        if feature.uri
    )
    text, parts, done = record.text.encode(), [], 0
    for start, end, uri in links:
        shown = text[start:end]
        # Words that merely carry a link stay as they are.
        if done <= start < end <= len(text) and b"." in shown and b" " not in shown:
            parts += [text[done:start], uri.encode()]
            done = end
    return b"".join([*parts, text[done:]]).decode(errors="replace")


def _author(did: str, profile: Profile | None) -> Author:
    if profile is None:
        return Author(id=did)
    return Author(
        id=did,
        handle=None if profile.handle == "handle.invalid" else profile.handle,
        description=profile.description or "",
        verified=bool(profile.verification and profile.verification.verified_status == "valid"),
        followers=optional_count(profile.followers_count),
        following=optional_count(profile.follows_count),
        posts=optional_count(profile.posts_count),
        has_url=True if profile.website else None,  # few clients offer the field
        created_at=optional_time(profile.created_at),
    )
