"""PHEME, in its 2016 and 2018 layouts: EVENT/{rumours,non-rumours}/THREAD/FOLDER/ID.json."""

from collections.abc import Iterator

from posts.dumps.files import File
from posts.dumps.format import Entry, Format

_CLASSES = {"rumours": True, "non-rumours": False}
_SOURCE_FOLDERS = ("source-tweet", "source-tweets")


class Pheme(Format):
    def claims(self, file: File) -> bool:
        # A thread's `annotation.json` and `structure.json` are claimed too, and left unread:
        # the folders say the same, and are right more often.
        match file.parts:
            case (*_, _, kind, _, "reactions" | "source-tweet" | "source-tweets", _):
                return kind in _CLASSES
            case (*_, kind, thread, "annotation.json" | "structure.json"):
                return kind in _CLASSES and thread.isdigit()
        return False

    def read(self, file: File) -> Iterator[Entry]:
        *_, event, kind, thread, folder, name = ("", *file.parts)
        if kind not in _CLASSES or file.suffix != ".json":
            return
        event = event.removesuffix("-all-rnr-threads")
        if folder in _SOURCE_FOLDERS:
            yield Entry(file.read(), thread, _CLASSES[kind], event, file.origin)
        elif name != f"{thread}.json":  # the source again, read later with other follower counts
            yield Entry(file.read(), thread, None, event, file.origin)
