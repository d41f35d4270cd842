"""A conversation as the model sees it."""

from collections.abc import Iterable
from datetime import UTC, datetime
from heapq import nsmallest
from typing import Self

from msgspec import Struct

from posts.post import Post

MAX_REPLIES = 20
_UNDATED = datetime.max.replace(tzinfo=UTC)


def reply_order(post: Post) -> tuple[datetime, int, str]:
    """By time, with undated posts last. Shorter ids come first, so numbers sort as numbers."""
    return post.created_at or _UNDATED, len(post.id), post.id


class Window(Struct, frozen=True):
    """A source post with its earliest replies, oldest first."""

    source: Post
    replies: tuple[Post, ...] = ()

    @classmethod
    def of(cls, source: Post, replies: Iterable[Post]) -> Self:
        return cls(source, tuple(nsmallest(MAX_REPLIES, replies, key=reply_order)))

    @property
    def id(self) -> str:
        return self.source.id

    def cut(self, replies: int) -> "Window":
        """The window as it stood after that many replies."""
        return Window(self.source, self.replies[:replies])
