"""The Weibo paper's 24 basic features and its three deep ones."""

from math import log1p

from featurizers.papers.counts import Features, days, entities, length
from featurizers.papers.lexicon import Lexicon
from featurizers.papers.places import distance
from featurizers.text import MAX_CHARACTERS
from posts.post import Author, Post
from posts.window import Window


def weibo(window: Window, lexicon: Lexicon) -> Features:
    post = window.source
    return content(post, lexicon) | user(post) | propagation(post) | deep(window, lexicon)


def content(post: Post, lexicon: Lexicon) -> Features:
    text = post.text[:MAX_CHARACTERS]
    positive, negative = lexicon.count(text)
    return {
        "text length": len(post.text),
        "@ signs": text.count("@"),
        "# signs": text.count("#"),
        "question marks": text.count("?") + text.count("？"),
        "exclamation marks": text.count("!") + text.count("！"),
        "has a picture": post.has_media,
        "has a link": entities(text).links > 0,
        "positive words": positive,
        "negative words": negative,
    }


def user(post: Post) -> Features:
    author = post.author or Author()
    return {
        "author's name length": length(author.handle),
        "author is male": None if author.gender is None else author.gender == "m",
        "author's accounts followed": author.following,
        "author's followers": author.followers,
        "author's mutual followers": author.mutual_followers,
        "author's posts": author.posts,
        "author's likes": author.likes,
        "author is verified": author.verified,
        "author has a description": None if author.description is None else author.description > "",
        "author's influence": influence(author),
    }


def propagation(post: Post) -> Features:
    author = post.author or Author()
    counts = [count for count in (post.reposts, post.comments, post.likes) if count is not None]
    reach = author.followers
    return {
        "reposts": post.reposts,
        "comments": post.comments,
        "likes": post.likes,
        "author's days from joining to posting": days(author.created_at, post.created_at),
        "attention": sum(counts) / (reach + 1) if counts and reach is not None else None,
    }


def deep(window: Window, lexicon: Lexicon) -> Features:
    author = window.source.author or Author()
    return {
        "author's credibility": credibility(author),
        "emotional consistency": consistency(window, lexicon),
        "regional correlation": distance(author.location, window.source.text[:MAX_CHARACTERS]),
    }


def influence(author: Author) -> float | None:
    """Grows with the followers whom the author does not follow back."""
    if author.followers is None or author.mutual_followers is None:
        return None
    return log1p(max(author.followers - author.mutual_followers, 0) / (author.mutual_followers + 1))


def credibility(author: Author) -> float | None:
    if (reach := influence(author)) is None or author.posts is None:
        return None
    stated = author.handle, author.gender, author.description, author.has_location
    complete = all(stated) and not author.default_avatar
    activity = log1p(author.posts + (author.following or 0)) / 10
    return reach + activity + bool(author.verified) + complete


def consistency(window: Window, lexicon: Lexicon) -> bool | None:
    """Whether the replies, taken together, lean the way that the source does."""
    if not window.replies:
        return None
    replies = sum(_sign(lexicon.lean(reply.text[:MAX_CHARACTERS])) for reply in window.replies)
    return _sign(replies) == _sign(lexicon.lean(window.source.text[:MAX_CHARACTERS]))


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)
