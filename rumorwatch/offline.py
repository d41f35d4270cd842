"""What scoring a dump with no services needs: its windows, and a learner taught from a file."""

import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from models.live import Example, Learner
from models.model import Model
from posts import dumps
from posts.errors import RumorwatchError
from posts.label import dated, settle
from posts.window import Window


def read_windows(dump: Path) -> list[Window]:
    """Says on standard error what was left out."""
    corpus = dumps.load(dump)
    advice = f"`rumorwatch check {dump}` says more"
    left_out = []
    if corpus.rejected:
        reason, origin = corpus.rejected[0]
        left_out.append(f"{len(corpus.rejected):,} unreadable (the first, {origin}: {reason})")
    if corpus.waiting:
        left_out.append(f"{corpus.waiting:,} with no source post")
    if corpus.unread:
        left_out.append(f"{len(corpus.unread):,} files in no known format")
    if not corpus.windows:
        raise RumorwatchError("; ".join([f"{dump} holds no source post", *left_out, advice]))
    if left_out:
        print(f"Left out: {'; '.join(left_out)}. {advice}.", file=sys.stderr)
    return corpus.windows


def taught(model: Model, windows: Iterable[Window], label_file: Path | None) -> Learner | None:
    if label_file is None:
        return None
    sources = {window.id: window.source for window in windows}
    rulings = settle(dated(dumps.read_labels(label_file), datetime.now(UTC)))
    if strays := len(rulings.keys() - sources.keys()):
        print(f"{strays:,} labels name no source post in the dump.", file=sys.stderr)
    learner = Learner(model)
    learner.update({id_: Example(sources.get(id_), ruling) for id_, ruling in rulings.items()})
    return learner
