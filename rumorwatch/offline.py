"""Dumps and label files, read for a command that says on standard error what it left out."""

import sys
from collections.abc import Iterable, Set
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from models.model import Model
from posts import dumps
from posts.errors import RumorwatchError
from posts.label import Ruling, dated, settle
from posts.window import Window

if TYPE_CHECKING:
    from models.live import Learner


def read(dump: Path) -> dumps.Corpus:
    corpus = dumps.load(dump)
    advice = f"`rumorwatch check {dump}` says more"
    left_out = []
    if corpus.rejected:
        reason, origin = corpus.rejected[0]
        left_out.append(f"{len(corpus.rejected):,} unreadable (the first, {origin}: {reason})")
    if corpus.waiting:
        left_out.append(f"{corpus.waiting:,} with no source post")
    if corpus.unread:
        left_out.append(f"files in no known format ({len(corpus.unread):,})")
    if not corpus.windows:
        raise RumorwatchError("; ".join([f"{dump} holds no source post", *left_out, advice]))
    if left_out:
        print(f"Left out: {'; '.join(left_out)}. {advice}.", file=sys.stderr)
    return corpus


def read_rulings(label_file: Path) -> dict[str, Ruling]:
    return settle(dated(dumps.read_labels(label_file), datetime.now(UTC)))


def note_strays(labelled: Set[str], sources: Set[str]) -> None:
    if strays := len(labelled - sources):
        print(f"{strays:,} labels name no source post that was read.", file=sys.stderr)


def taught(model: Model, windows: Iterable[Window], label_file: Path | None) -> "Learner | None":
    if label_file is None:
        return None
    from models.live import Example, Learner  # SciPy takes longer to import than a small job to run

    sources = {window.id: window.source for window in windows}
    rulings = read_rulings(label_file)
    note_strays(rulings.keys(), sources.keys())
    learner = Learner(model)
    learner.update({id_: Example(sources.get(id_), ruling) for id_, ruling in rulings.items()})
    return learner
