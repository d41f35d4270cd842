"""TextBlob's polarity, at a fraction of its usual cost."""

import sys
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib import import_module
from importlib.util import find_spec, module_from_spec
from typing import Any

_FILLER = "xxx"


def polarity(words: Sequence[str]) -> float:
    """From -1 to 1. Most of TextBlob's time goes on tokenizing, so it is handed words."""
    analyzer, lexicon = _analyzer()
    if lexicon.isdisjoint(words):
        return 0.0
    # A filler ends any negation or emphasis, so a run of them does what one does.
    outline = [_FILLER]
    for word in map(_as_analyzed, words):
        if word and (word != _FILLER or outline[-1] != _FILLER):
            outline.append(word)
    found = [polarity for _, polarity, *_ in analyzer.assessments((it, None) for it in outline)]
    return sum(found) / len(found) if found else 0.0


@lru_cache(maxsize=8_192)
def _as_analyzed(word: str) -> str:
    """Of a word that it does not know, the analyzer notices only whether it is short."""
    analyzer, lexicon = _analyzer()
    if word.endswith("n't"):
        return "not"
    if not word[0].isalpha():
        return word if word == "!" else ""
    known = word in lexicon or word in analyzer.negations or "_" in word  # as in "o_o"
    return word if known else _FILLER[: len(word)]


@cache
def _analyzer() -> tuple[Any, frozenset[str]]:
    # `import textblob` imports NLTK, and with it SciPy, scikit-learn and pandas. The analyzer
    # needs only the standard library, so its package is not run.
    spec = find_spec("textblob")
    assert spec
    package = module_from_spec(spec)
    sys.modules.setdefault("textblob", package)
    analyzer = import_module("textblob.en").sentiment
    if sys.modules["textblob"] is package:
        del sys.modules["textblob"]
    lexicon, kind = frozenset(analyzer.keys()), type(analyzer)
    # It is loaded now, and need not check that at each look-up.
    kind.__contains__, kind.__getitem__ = dict.__contains__, dict.__getitem__
    return analyzer, lexicon
