"""Strangers' text on a terminal."""

import unicodedata


def one_line(text: str, width: int) -> str:
    """With no control character, since those could move the cursor or retitle the window."""
    words = " ".join(text.split())
    line = "".join(c for c in words[:width] if unicodedata.category(c) not in ("Cc", "Cf"))
    return line if len(words) <= width else f"{line[: width - 1]}…"
