"""The Weibo rumor corpus: labels in `Weibo.txt`, and each cascade in `Weibo/ID.json`."""

import re
from collections.abc import Iterable, Iterator

from msgspec import Struct, json

from posts.dumps import jsonl
from posts.dumps.files import File
from posts.dumps.format import Entry, Format
from posts.errors import RumorwatchError, Unreadable
from posts.fields import RawId, RawTime, optional_id, required_id
from posts.payload import explained, screened

_LABEL = re.compile(r"eid:(\d+)\s+label:([01])(?:\s|$)")
_DEFAULT_AVATAR = re.compile(r"/\d+/0/\d$")  # the picture's version, which is 0 until one is set
_NO_PLACE = "其他"  # "other"


class _Status(Struct, gc=False):
    id: RawId = None
    mid: RawId = None
    parent: RawId = None  # a `mid`, which in older posts differs from the `id`
    text: str | None = None
    t: RawTime = None
    picture: str | None = None
    reposts_count: int | None = None
    comments_count: int | None = None
    attitudes_count: int | None = None
    uid: RawId = None
    screen_name: str | None = None
    user_description: str | None = None
    user_avatar: str | None = None
    user_location: str | None = None
    user_created_at: RawTime = None
    gender: str | None = None
    verified: bool | None = None
    followers_count: int | None = None
    friends_count: int | None = None
    bi_followers_count: int | None = None
    statuses_count: int | None = None
    favourites_count: int | None = None


_decode = json.Decoder(_Status, strict=False).decode


class Weibo(Format):
    """Each status becomes a message in our own schema."""

    def __init__(self) -> None:
        self._labels: dict[str, bool] = {}
        self._sources: list[Entry] = []

    def claims(self, file: File) -> bool:
        folder, name = (part.lower() for part in ("", *file.parts)[-2:])
        is_cascade = folder == "weibo" and re.fullmatch(r"\d+\.json", name)
        return bool(is_cascade) or (name == "weibo.txt" and not jsonl.is_json(file))

    def read(self, file: File) -> Iterator[Entry]:
        if file.suffix == ".txt":
            self._labels.update(_labels(file))
            return
        cascade = file.parts[-1].partition(".")[0]
        ids: dict[str | None, str] = {}
        statuses = []
        for entry in jsonl.values(file):
            try:
                with explained():
                    status = _decode(screened(entry.payload))
                ids[optional_id(status.mid) or required_id(status.id)] = required_id(status.id)
                statuses.append((status, optional_id(status.parent), entry.origin))
            except Unreadable as error:
                # An array is no message, so the stream rejects the status just as `load` does.
                payload = b"[%b]" % entry.payload
                yield Entry(payload, origin=entry.origin, fault=entry.fault or str(error))
        for status, parent, origin in statuses:
            if required_id(status.id) == cascade:
                self._sources.append(Entry(_message(status, None, cascade), cascade, origin=origin))
            else:
                payload = _message(status, ids.get(parent, cascade), cascade)
                yield Entry(payload, cascade, origin=origin)

    def finish(self) -> Iterable[Entry]:
        """The sources waited for their labels, which may be stored after them."""
        return [e._replace(label=self._labels.get(e.conversation_id or "")) for e in self._sources]


def _labels(file: File) -> Iterator[tuple[str, bool]]:
    for number, line in enumerate(file.text().split("\n"), 1):
        if match := _LABEL.match(line.strip()):
            yield match[1], match[2] == "1"
        elif line.strip():
            raise RumorwatchError(
                f"{file.origin}, line {number}: expected eid:ID, a tab, and label:0 or label:1"
            )


def _message(status: _Status, parent: str | None, cascade: str) -> bytes:
    place, avatar = status.user_location, status.user_avatar
    fields = {
        "id": required_id(status.id),
        "text": status.text,
        "parent_id": parent,
        "conversation_id": cascade,
        "created_at": status.t,
        "language": "zh",
        "platform": "weibo",
        "has_media": bool(status.picture),
        "repost_count": status.reposts_count,
        "comment_count": status.comments_count,
        "like_count": status.attitudes_count,
        "author_id": status.uid,
        "author_handle": status.screen_name,
        "author_description": status.user_description,
        "author_verified": status.verified,
        "author_followers": status.followers_count,
        "author_following": status.friends_count,
        "author_mutual_followers": status.bi_followers_count,
        "author_posts": status.statuses_count,
        "author_likes": status.favourites_count,
        "author_gender": status.gender,
        "author_location": place,
        "author_has_location": None if place is None else place not in ("", _NO_PLACE),
        "author_default_avatar": bool(_DEFAULT_AVATAR.search(avatar)) if avatar else None,
        "author_created_at": status.user_created_at,
    }
    return json.encode({name: value for name, value in fields.items() if value is not None})
