"""What a profile says about its owner, as short facts that a person can read too."""

from datetime import datetime
from math import log10

from featurizers.text import tokens
from posts.post import Author


def author_facts(author: Author | None, posted_at: datetime | None) -> list[str]:
    """A field that the platform lacks gives no fact. Ids, handles and dates give none either."""
    if author is None:
        return []
    counts: dict[str, float | None] = {
        "followers": author.followers,
        "accounts followed": author.following,
        "posts": author.posts,
        "likes": author.likes,
        "lists": author.listed,
    }
    if author.created_at and posted_at:
        days = max((posted_at - author.created_at).days, 0)
        counts["days since joining"] = days
        if author.posts is not None:
            counts["posts a day"] = _bounded(author.posts) / (days + 1)
    if author.followers is not None and author.following is not None:
        ratio = _bounded(author.followers) / (_bounded(author.following) + 1)
        counts["followers for each account followed"] = ratio
    flags = {
        "verified": author.verified,
        "link in profile": author.has_url,
        "location in profile": author.has_location,
        "default profile": author.default_profile,
    }
    return [
        *(f"{name}: {_band(count)}" for name, count in counts.items() if count is not None),
        *(f"{name}: {'yes' if on else 'no'}" for name, on in flags.items() if on is not None),
        *(f"profile says: {word}" for word in _profile_words(author.description or "")),
    ]


def _profile_words(description: str) -> list[str]:
    return sorted(set(filter(str.isalpha, tokens(description))))


def _bounded(count: float) -> float:
    return min(max(count, 0), 1e9)


def _band(count: float) -> str:
    """Half an order of magnitude: 1 to 3, 3 to 10, 10 to 30 and so on."""
    if count < 1:
        return "under 1"
    low = 10 ** int(log10(_bounded(count)))
    return f"{low:,} to {3 * low:,}" if count < 3 * low else f"{3 * low:,} to {10 * low:,}"
