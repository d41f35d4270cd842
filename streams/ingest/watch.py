"""Which source posts are wanted."""

import re
import unicodedata
from collections.abc import Iterable

from featurizers.language import language
from posts.errors import RumorwatchError
from posts.post import Post

# Thai, kana and Han put no spaces between words, and Korean joins particles to them.
_WORD_CHARACTER = r"[^\W\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]"
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(-[a-z0-9]+)*", re.IGNORECASE)


class Watch:
    """A post with any of the keywords or from any of the accounts, in one of the languages."""

    def __init__(
        self,
        keywords: Iterable[str] = (),
        accounts: Iterable[str] = (),
        languages: Iterable[str] = (),
        everything: bool = False,
    ) -> None:
        self.keywords = [" ".join(keyword.split()) for keyword in keywords]
        self.accounts = {account.strip().removeprefix("@").lower() for account in accounts}
        self.languages = [tag.strip() for tags in languages for tag in tags.split(",")]
        self.everything = everything
        if "" in (*self.keywords, *self.accounts):
            raise RumorwatchError("a keyword or an account is blank")
        if everything and (self.keywords or self.accounts):
            raise RumorwatchError("give --everything or what to watch, not both")
        if not (everything or self.keywords or self.accounts):
            raise RumorwatchError("say what to watch, with --keyword or --account")
        self._languages = set(map(_primary, self.languages))
        self._keywords = re.compile("|".join(map(_pattern, self.keywords)) or "(?!)")

    def matches(self, post: Post) -> bool:
        names = (post.author.id, post.author.handle) if post.author else ()
        chosen = (
            self.everything
            or any(name.lower() in self.accounts for name in names if name)
            or self._keywords.search(_folded(post.text))
        )
        # A post whose language nothing tells may be in one of ours.
        return bool(chosen) and (not self._languages or language(post) in (None, *self._languages))


def _primary(tag: str) -> str:
    if match := _LANGUAGE_TAG.fullmatch(tag):
        return match[1].lower()
    raise RumorwatchError(f"{tag!r} is not a language tag, such as en")


def _pattern(keyword: str) -> str:
    """Whole words only, so that `dam` does not find `damage`."""
    keyword = _folded(keyword)
    before = f"(?<!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, keyword[0]) else ""
    after = f"(?!{_WORD_CHARACTER})" if re.match(_WORD_CHARACTER, keyword[-1]) else ""
    return before + r"\s+".join(map(re.escape, keyword.split())) + after


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace("’", "'")
