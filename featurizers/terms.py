"""The terms of a text, for telling which posts say the same thing."""

import html
import re
import unicodedata

# Links and retweet marks differ between copies of one claim. Some dumps write links as "URL".
_NOISE = re.compile(r"https?://\S+|\bURL\b|\b[RM]T @\w+")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han
_TERM = re.compile(rf"(?=([{_UNSPACED}]{{2}}))|([^\W_{_UNSPACED}]+)")


def terms(text: str) -> list[str]:
    """Lower-case words, and pairs of characters in the scripts that have no spaces."""
    plain = _NOISE.sub(" ", unicodedata.normalize("NFKC", html.unescape(text))).casefold()
    return [pair or word for pair, word in _TERM.findall(plain)]
