"""From a raw payload to what it says, whichever platform wrote it."""

from msgspec import Raw, json

from posts import neutral, twitter
from posts.errors import Unreadable
from posts.payload import explained, screened
from posts.post import Decoded

PLATFORMS = (twitter, neutral)  # the first that recognises a payload reads it

_top_level = json.Decoder(dict[str, Raw]).decode


def decode(payload: bytes | None) -> Decoded:
    """Raises `Unreadable`, and nothing else, for a payload that no reader can use."""
    payload = screened(payload)
    with explained():
        fields = _top_level(payload)
        for platform in PLATFORMS:
            if platform.recognises(fields):
                decoded: Decoded = platform.read(payload, fields)
                return decoded
    raise Unreadable("it is in no known format: a post needs `id` and `text`")
