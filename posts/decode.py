"""From a raw payload to a post, whichever platform wrote it."""

from msgspec import Raw, json

from posts import neutral, twitter
from posts.errors import Unreadable
from posts.payload import explained, screened
from posts.post import Deletion, Post, Skip

PLATFORMS = (twitter, neutral)  # the first that recognises a payload reads it

_top_level = json.Decoder(dict[str, Raw]).decode


def decode(payload: bytes | None) -> Post | Deletion | Skip:
    """Raises `Unreadable`, and nothing else, for a payload that no reader can use."""
    payload = screened(payload)
    with explained():
        fields = _top_level(payload)
        for platform in PLATFORMS:
            if platform.recognises(fields):
                message: Post | Deletion | Skip = platform.read(payload, fields)
                return message
    raise Unreadable("it is in no known format: a post needs `id` and `text`")
