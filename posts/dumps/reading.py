"""From a path to the messages in it, whichever kinds of dump it holds."""

import logging
from collections.abc import Callable, Iterator
from pathlib import Path

from posts.dumps.files import failures_explained, walk
from posts.dumps.format import Entry, Format
from posts.dumps.jsonl import Json
from posts.dumps.pheme import Pheme
from posts.dumps.rows import NoHeader
from posts.dumps.table import Table
from posts.dumps.twitter15 import Twitter15
from posts.dumps.weibo import Weibo
from posts.errors import RumorwatchError

# The first to claim a file wins.
FORMATS: tuple[type[Format], ...] = (Pheme, Twitter15, Weibo, Json, Table)
_NOTICES = "README", "LICENSE", "LICENCE"  # nobody needs telling that these hold no posts

log = logging.getLogger(__name__)


def read(path: Path | str, on_unread: Callable[[str], object] | None = None) -> Iterator[Entry]:
    """Every message in a file, folder or archive. `on_unread` hears of each file passed over."""
    path = Path(path)
    headless: list[NoHeader] = []
    entry = None
    for entry in _entries(path, headless, on_unread or str):
        yield entry
    if entry is None:
        raise headless[0] if headless else RumorwatchError(f"{path} holds no posts")
    for error in headless:
        log.warning("Passed over: %s", error)


def _entries(
    path: Path, headless: list[NoHeader], on_unread: Callable[[str], object]
) -> Iterator[Entry]:
    formats = [kind() for kind in FORMATS]
    with failures_explained(path):
        for file in walk(path):
            for format_ in formats:
                if format_.claims(file):
                    try:
                        yield from format_.read(file)
                    except NoHeader as error:  # such as a label file that lies beside the posts
                        headless.append(error)
                        on_unread(file.origin)
                    break
            else:
                if not file.parts[-1].upper().startswith(_NOTICES):
                    on_unread(file.origin)
    for format_ in formats:
        yield from format_.finish()
