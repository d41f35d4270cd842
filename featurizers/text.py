"""One spelling of a text for every platform and corpus."""

import html
import re
from itertools import chain

# Bounds the work on any post. A claim is made in its opening lines.
MAX_CHARACTERS = 1000

_LINK = re.compile(r"https?://\S*|\bpic\.twitter\.com/\S+|\bURL\b")
_MENTION = re.compile(r"(?<!\w)@[\w.@-]*\w")
_ADDRESSEES = re.compile(r"^(?:[\s.]*@[\w.@-]+)+\s*")
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"  # Thai, kana and Han: a character is a word
_WORD = re.compile(rf"[^\W{_UNSPACED}]+(?:'\w+)?|\S")
_QUOTES = str.maketrans("‘’“”", "''\"\"")


def without_addressees(text: str) -> str:
    """Drops the mentions that open a reply."""
    return _ADDRESSEES.sub("", text[:MAX_CHARACTERS])


def normalize(text: str) -> str:
    """Lower case, with no names of accounts and with `url` for each link.

    Some corpora are published in that form, and a model that saw the difference would learn
    which corpus a post came from.
    """
    text = html.unescape(text[:MAX_CHARACTERS])
    if not text.isascii():
        text = text.encode(errors="ignore").decode().translate(_QUOTES)  # drops lone surrogates
    return " ".join(_MENTION.sub("@", _LINK.sub(" url ", text)).lower().split())


def words(normalized: str) -> list[str]:
    """Words and punctuation marks, in order."""
    return _WORD.findall(normalized)


def tokens(text: str) -> list[str]:
    """The words of the normalized text. No rule above looks past a space."""
    return list(chain.from_iterable(map(_piece_tokens, text[:MAX_CHARACTERS].split())))


class _Pieces(dict[str, tuple[str, ...]]):
    """Most of what stands between two spaces has been seen before. Links are too long to keep."""

    def __missing__(self, piece: str) -> tuple[str, ...]:
        found = tuple(words(normalize(piece)))
        if len(piece) <= 20 and len(found) <= 4:
            if len(self) >= 50_000:
                self.clear()
            self[piece] = found
        return found


_piece_tokens = _Pieces().__getitem__
