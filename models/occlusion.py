"""A word's effect, measured by scoring the post without it."""

import numpy as np

from featurizers.text import normalize
from models.member import Evidence, Member
from posts.post import Post
from posts.window import Window

MAX_WORDS = 40  # each may cost a run of the encoder


def word_evidence(member: Member, window: Window) -> list[Evidence]:
    words = normalize(window.source.text).split()
    each = [word for word in dict.fromkeys(words) if any(map(str.isalnum, word))][:MAX_WORDS]
    texts = [" ".join(word for word in words if word != left_out) for left_out in (None, *each)]
    said = member.log_odds([Window(Post(window.id, text)) for text in texts])
    whole, *without = np.nan_to_num(said).tolist()
    return [Evidence("word", word, whole - rest) for word, rest in zip(each, without, strict=True)]
