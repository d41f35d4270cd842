"""The attention-LSTM paper's 13 linguistic and user features."""

import re

from featurizers.papers.counts import Features, days, entities
from featurizers.polarity import polarity
from featurizers.text import tokens
from posts.post import Author
from posts.window import Window

_SUPPORT = re.compile(
    r"\b(true|truth|confirm\w*|verified|official\w*|agree\w*|correct|exactly|indeed|yes|facts?"
    r"|real|sure|definitely|support\w*|evidence|proof|prove[dns]?)\b"
)
_DENIAL = re.compile(
    r"\b(no|not|never|\w+n't|false|fake|untrue|hoax|den(y|ies|ied|ial)|lies?|liar|lying|wrong"
    r"|debunk\w*|rumou?rs?|unconfirmed|unverified|doubt\w*|nonsense|disagree\w*)\b"
)


def linguistic(window: Window) -> Features:
    post, author = window.source, window.source.author or Author()
    words, found = tokens(post.text), entities(post.text)
    return {
        "asks a question": "?" in words,
        "supportive words": len(_SUPPORT.findall(" ".join(words))),
        "denial words": len(_DENIAL.findall(" ".join(words))),
        "polarity": polarity(words),
        "text length": len(post.text),
        "has a link": found.links > 0,
        "hashtags": found.hashtags,
        "reposts": post.reposts,
        "author is verified": author.verified,
        "author's followers": author.followers,
        "author's accounts followed": author.following,
        "author's days from joining to posting": days(author.created_at, post.created_at),
        "author's posts": author.posts,
    }
