"""From a raw payload to what it says, whichever platform wrote it."""

from types import ModuleType

from msgspec import DecodeError, Raw, json

from posts import bluesky, mastodon, neutral, twitter, x
from posts.errors import Unreadable
from posts.payload import explained, screened
from posts.post import Decoded

# The first that recognises a payload reads it.
PLATFORMS = (x, twitter, bluesky, mastodon, neutral)

_top_level = json.Decoder(dict[str, Raw]).decode


def decode(payload: bytes | None) -> Decoded:
    """Raises `Unreadable`, and nothing else, for a payload that no reader can use."""
    payload = screened(payload)
    with explained():
        fields = _top_level(payload)
        # Only v1.1 has `id_str`, so the commonest payload waits for no other reader to decline it.
        for platform in (twitter,) if "id_str" in fields else PLATFORMS:
            if platform.recognises(fields):
                return _read(platform, payload, fields)
    raise Unreadable("it is in no known format: a post needs `id` and `text`")


def _read(platform: ModuleType, payload: bytes, fields: dict[str, Raw]) -> Decoded:
    try:
        decoded: Decoded = platform.read(payload, fields)
    except (DecodeError, UnicodeDecodeError):
        raise
    except ValueError:  # such as an HTML entity with thousands of digits, or a broken address
        raise Unreadable("it holds a value that cannot be read") from None
    return decoded
