"""The feature-ensemble paper's 27 features of a post and its author."""

from featurizers.papers.counts import Features, days, entities, length
from featurizers.polarity import polarity
from featurizers.text import tokens
from posts.post import Author
from posts.window import Window


def metadata(window: Window) -> Features:
    post, author = window.source, window.source.author or Author()
    found = entities(post.text)
    # The paper measures ages on the day of its crawl. That tells the date of a post, and would
    # change a verdict with no new message, so ours end at the newest post of the window.
    now = max((p.created_at for p in (post, *window.replies) if p.created_at), default=None)
    age = days(post.created_at, now)
    return {
        "reposts": post.reposts,
        "likes": post.likes,
        "cashtags": found.cashtags,
        "mentions": found.mentions,
        "hashtags": found.hashtags,
        "links": found.links,
        "polarity": polarity(tokens(post.text)),
        "text length": len(post.text),
        "post age in minutes": None if age is None else age * 1_440,
        "is a reply": post.parent_id is not None,
        "is a quote": post.is_quote,
        "author's followers": author.followers,
        "author's posts": author.posts,
        "author's accounts followed": author.following,
        "author's likes": author.likes,
        "author's lists": author.listed,
        "author's account age": days(author.created_at, now),
        "author's days from joining to posting": days(author.created_at, post.created_at),
        "author's handle length": length(author.handle),
        "author is verified": author.verified,
        "author has a picture": author.has_avatar,
        "author has the default picture": author.default_avatar,
        "author has a background": author.has_background,
        "author shows the background": author.shows_background,
        "author has the default profile": author.default_profile,
        "author has a location": author.has_location,
        "author has a link": author.has_url,
    }
