"""What the papers' tables of features have in common."""

import re
from datetime import datetime
from typing import NamedTuple

from featurizers.text import MAX_CHARACTERS, normalize

Features = dict[str, float | None]  # `None` where the platform does not say


class Entities(NamedTuple):
    links: int
    mentions: int
    hashtags: int
    cashtags: int


def entities(text: str) -> Entities:
    """Counted in the text, because only some platforms list them."""
    plain = normalize(text)
    return Entities(
        len(re.findall(r"\burl\b", plain)),
        len(re.findall(r"(?<![a-z0-9])@", plain)),
        len(re.findall(r"#\w", text[:MAX_CHARACTERS])),
        len(re.findall(r"\$[a-z]", plain)),
    )


def days(start: datetime | None, end: datetime | None) -> float | None:
    return max((end - start).total_seconds(), 0) / 86_400 if start and end else None


def length(text: str | None) -> int | None:
    return None if text is None else len(text)
