"""How values are written on a page."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

from posts.post import Post

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\@]+(?:[/?#]\S*)?", re.I)
_BLUESKY_POST = re.compile(r"at://([\w:.%-]+)/app\.bsky\.feed\.post/([\w.~:-]+)")


def percent(share: float | None, places: int = 0) -> str:
    return "–" if share is None else f"{share:.{places}%}"


def counted(number: float, one: str, many: str | None = None) -> str:
    return f"{number:,.0f} {one if round(number) == 1 else many or f'{one}s'}"


def signed(number: float) -> str:
    return f"{number:+z.2f}".replace("-", "−")


def moment(time: datetime) -> str:
    return f"{time.day} {time:%b %Y, %H:%M} UTC"


def original(post: Post) -> str | None:
    """Where a person can see the post. A stranger wrote its `url`, so only a web address passes."""
    if post.url and _WEB_ADDRESS.fullmatch(post.url):
        return post.url
    if post.platform == "twitter" and post.id.isdecimal():
        return f"https://x.com/i/status/{post.id}"
    if match := _BLUESKY_POST.fullmatch(post.id):
        return f"https://bsky.app/profile/{match[1]}/post/{match[2]}"
    return None


FILTERS: dict[str, Callable[..., Any]] = {
    it.__name__: it for it in (percent, counted, signed, moment, original)
}
