"""A whole dump in memory, threaded by the same rules as the stream."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from posts.decode import decode
from posts.dumps.format import Entry
from posts.dumps.reading import read
from posts.dumps.spellings import folded
from posts.errors import Unreadable
from posts.post import AccountDeletion, Deletion, Post, Repost, Skip
from posts.threads import Threads
from posts.window import Window


class Rejection(NamedTuple):
    reason: str
    origin: str


@dataclass
class Corpus:
    windows: list[Window] = field(default_factory=list)  # by id, however the dump was ordered
    labels: dict[str, bool] = field(default_factory=dict)  # by window id; True for a rumor
    events: dict[str, str] = field(default_factory=dict)  # by window id
    messages: int = 0
    replies: int = 0  # all that have a source, inside its window or not
    reposts: int = 0
    edits: int = 0
    deletions: int = 0
    repeats: int = 0  # messages that are no edit, yet have the id of an earlier one
    waiting: int = 0  # replies and edits whose source is not in the dump
    skipped: Counter[str] = field(default_factory=Counter)  # by reason
    rejected: list[Rejection] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)  # files in no known format
    disputed: list[str] = field(default_factory=list)  # labelled both ways, so left unlabelled

    @property
    def sources(self) -> int:
        return len(self.windows)


def load(path: Path | str) -> Corpus:
    loader = _Loader()
    for entry in read(path, on_unread=loader.corpus.unread.append):
        loader.add(entry)
    return loader.finish()


class _Loader:
    def __init__(self) -> None:
        self.corpus = Corpus()
        self._threads = Threads()
        self._posted: set[str] = set()
        self._labels: dict[str, set[bool]] = {}
        self._events: dict[str, str] = {}

    def add(self, entry: Entry) -> None:
        corpus = self.corpus
        corpus.messages += 1
        try:
            events = decode(entry.payload)
        except Unreadable as error:
            corpus.rejected.append(Rejection(entry.fault or str(error), entry.origin))
            return
        if isinstance(events, Skip):
            corpus.skipped[events.reason] += 1
            return
        self._threads.add(events, entry.conversation_id)
        for event in events:
            corpus.deletions += isinstance(event, Deletion | AccountDeletion)
            corpus.reposts += isinstance(event, Repost)
            if isinstance(event, Post):
                self._note(event, entry)

    def _note(self, post: Post, entry: Entry) -> None:
        if post.edited_at:
            self.corpus.edits += 1
        else:
            self.corpus.repeats += post.id in self._posted
            self._posted.add(post.id)
        if entry.label is not None:
            self._labels.setdefault(post.id, set()).add(entry.label)
        if entry.event:
            self._events.setdefault(post.id, entry.event)

    def finish(self) -> Corpus:
        corpus = self.corpus
        corpus.windows = sorted(self._threads.windows(), key=lambda it: (len(it.id), it.id))
        corpus.waiting = self._threads.waiting()
        corpus.replies = self._threads.replies()
        # "Flood" and "flood" are one event, which goes by its commonest spelling.
        spellings = reversed(Counter(self._events.values()).most_common())
        names = {folded(name): name for name, _ in spellings}
        for id_ in (window.id for window in corpus.windows):
            labels = self._labels.get(id_, set())
            if len(labels) == 1:
                corpus.labels[id_] = True in labels
            elif labels:
                corpus.disputed.append(id_)
            if id_ in self._events:
                corpus.events[id_] = names[folded(self._events[id_])]
        return corpus
