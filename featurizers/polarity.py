"""TextBlob's polarity, at a fraction of its usual cost."""

import runpy
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any


def polarity(words: Sequence[str]) -> float:
    """From -1 to 1. Most of TextBlob's time goes on tokenizing, so it is handed words."""
    analyzer, lexicon = _analyzer()
    if lexicon.isdisjoint(words):
        return 0.0
    plain = [
        "not" if word.endswith("n't") else word
        for word in words
        if word[0].isalpha() or word == "!"
    ]
    return float(analyzer(plain)[0])


@cache
def _analyzer() -> tuple[Any, frozenset[str]]:
    # `import textblob` imports NLTK, and with it SciPy, scikit-learn and pandas. The analyzer's
    # own module needs only the standard library, so it is run by itself.
    spec = find_spec("textblob")
    assert spec and spec.origin
    package = Path(spec.origin).parent
    sentiment = runpy.run_path(str(package / "_text.py"))["Sentiment"]
    analyzer = sentiment(path=str(package / "en" / "en-sentiment.xml"))
    return analyzer, frozenset(analyzer.keys())
