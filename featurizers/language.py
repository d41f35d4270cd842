"""Which language a post is in, as far as is needed to tell whether a model covers it."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from featurizers.text import tokens
from posts.post import Post

_COMMON_WORDS = {
    language: frozenset(common.split())
    for language, common in {
        "en": "the of and to is are was were that this with for from have has not you it they "
        "be at by what who will would been about just but his her their there we my i in on",
        "fr": "le les des est une et dans pour qui pas sur avec du au ce sont nous vous je "
        "c'est à la de un que il",
        "es": "el los las es una y por para con del que está pero como más se la de un en lo",
        "pt": "os uma não com para que em da dos das é está mais você de um na foi",
        "de": "der das und ist nicht ein eine mit von zu den auf für sich auch ich im wird die",
        "it": "il gli che di è una non per con della sono anche più la un nel del",
        "nl": "het een van niet dat zijn op voor ook maar ik wordt naar de en bij",
        "id": "yang dan di ini itu dengan untuk tidak dari ada akan saya ke",
        "tr": "bir ve bu için ile çok değil ama gibi daha olarak",
        "pl": "nie się jest że na w z jak ale czy dla",
    }.items()
}
_SCRIPTS = {
    "CJK": "zh",
    "HIRAGANA": "ja",
    "KATAKANA": "ja",
    "HANGUL": "ko",
    "CYRILLIC": "ru",
    "ARABIC": "ar",
    "HEBREW": "he",
    "GREEK": "el",
    "DEVANAGARI": "hi",
    "THAI": "th",
}
# Tags for "undetermined", and X's for a post that is only links, mentions or hashtags.
_NO_LANGUAGE = frozenset({"", "und", "zxx", "art", "qam", "qct", "qht", "qme", "qst"})
_LATIN_ONLY = re.compile(r"[\x00-\u024f]*")


def language(post: Post) -> str | None:
    """The platform's tag, unless the text plainly says otherwise. `None` if nothing tells."""
    return _language(post.text[:300], (post.language or "")[:8])


@lru_cache(maxsize=8_192)
def _language(text: str, tag: str) -> str | None:
    tag = tag.lower().replace("_", "-").partition("-")[0]
    stated = None if tag in _NO_LANGUAGE else tag
    words = [word for word in tokens(text) if word != "url"]
    if script := _other_script("".join(words)):
        return stated if stated not in (None, "en") else _SCRIPTS.get(script, script.lower())
    distinct = set(words)
    hits = {name: len(common & distinct) for name, common in _COMMON_WORDS.items()}
    best = max(hits, key=hits.__getitem__)
    # Tags are often a client's default or a guess from a few words, so clear evidence wins.
    if hits[best] >= hits.get(stated or "en", 0) + (3 if stated else 2):
        return best
    return stated or ("en" if hits["en"] else None)


def _other_script(text: str) -> str | None:
    """The script of most of the letters, if it is not Latin."""
    if _LATIN_ONLY.fullmatch(text):
        return None
    letters = filter(str.isalpha, unicodedata.normalize("NFKC", text))
    scripts = Counter(unicodedata.name(letter, "LATIN").split()[0] for letter in letters)
    latin = scripts.pop("LATIN", 0)
    return scripts.most_common(1)[0][0] if scripts.total() > max(latin, 1) else None
