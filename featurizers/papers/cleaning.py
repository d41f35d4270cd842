"""A text as the words that a paper's network reads."""

import re
from functools import lru_cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from featurizers.text import normalize, words

_STOP_WORDS = ENGLISH_STOP_WORDS - {"fire"}  # a stray in scikit-learn's list, and often the news
_HASHTAG_OR_LINK = re.compile(r"#\w+|\burl\b")
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'m": "am"}
_ENDING = re.compile(rf"({'|'.join(_ENDINGS)}|'s)$")
_PAIRS = """
    can't=can not, won't=will not, shan't=shall not, ain't=is not, cant=can not, dont=do not,
    im=i am, u=you, ur=your, r=are, y=why, b4=before, bc=because, cuz=because, abt=about, w=with,
    pls=please, plz=please, ppl=people, thx=thanks, govt=government, gov=government,
    info=information, pic=picture, pics=pictures, vid=video, approx=approximately, hrs=hours,
    mins=minutes, rt=retweet, btw=by the way, fyi=for your information, idk=i do not know,
    imo=in my opinion, tbh=to be honest, omg=oh my god, lol=laughing out loud, smh=shaking my head,
    rip=rest in peace, asap=as soon as possible, icymi=in case you missed it, gonna=going to
"""
_SHORT_FORMS = dict(pair.strip().split("=") for pair in _PAIRS.split(","))


@lru_cache(maxsize=100_000)
def cleaned(text: str) -> tuple[str, ...]:
    """With short forms spelled out, and no link, emoji, hashtag, mention, number or stop word."""
    return tuple(
        word
        for token in words(_HASHTAG_OR_LINK.sub(" ", normalize(text)))
        for word in _spelled_out(token).split()
        if word.isalpha() and word not in _STOP_WORDS
    )


def _spelled_out(word: str) -> str:
    return _SHORT_FORMS.get(word) or _ENDING.sub(lambda end: f" {_ENDINGS.get(end[1], '')}", word)
