"""Twitter15 and Twitter16: SET/{label.txt,source_tweets.txt}. Their trees hold no text."""

from collections.abc import Iterable, Iterator

from msgspec import json

from posts.dumps.files import File
from posts.dumps.format import Entry, Format
from posts.errors import RumorwatchError
from posts.x import minted_at

# A rumor is unverified when posted, whichever way it turns out.
_CLASSES = {"non-rumor": False, "true": True, "false": True, "unverified": True}
# Some copies come with these. They are left unread: they were crawled years after the tweets.
_PROFILES = ("Twitter15_User_Information.csv", "Twitter16_User_Information.csv")


class Twitter15(Format):
    def __init__(self) -> None:
        self._labels: dict[tuple[str, str], bool] = {}
        self._sources: dict[str, list[tuple[str, str]]] = {}

    def claims(self, file: File) -> bool:
        folder, name = file.parts[-2:]
        is_tree = folder == "tree" and file.suffix == ".txt"
        return is_tree or name in ("label.txt", "source_tweets.txt", *_PROFILES)

    def read(self, file: File) -> Iterable[Entry]:
        event, name = file.parts[-2].lower(), file.parts[-1]
        if name == "source_tweets.txt":
            self._sources.setdefault(event, []).extend(_lines(file))
        elif name == "label.txt":
            for origin, line in _lines(file):
                word, _, id_ = line.strip().partition(":")
                if word not in _CLASSES:
                    raise RumorwatchError(
                        f"{origin}: expected one of {', '.join(_CLASSES)}, then :ID"
                    )
                self._labels[event, id_] = _CLASSES[word]
        return ()

    def finish(self) -> Iterator[Entry]:
        seen = set()
        for event, lines in sorted(self._sources.items()):
            for origin, line in lines:
                id_, tab, text = line.partition("\t")
                if not (tab and id_.isdecimal() and len(id_) < 20):
                    yield Entry(
                        line.encode(), origin=origin, fault="it is not an id, a tab and a text"
                    )
                elif id_ not in seen:
                    seen.add(id_)
                    post = {
                        "id": id_,
                        "text": text,
                        "created_at": minted_at(id_),  # the files give no time
                        "platform": "twitter",
                    }
                    yield Entry(
                        json.encode(post), id_, self._labels.get((event, id_)), event, origin
                    )


def _lines(file: File) -> Iterator[tuple[str, str]]:
    for number, line in enumerate(file.text().split("\n"), 1):
        if line.strip():
            yield f"{file.origin}, line {number}", line
