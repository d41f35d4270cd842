"""Retraining as a pure function: labels in, a candidate and the gate's decision out."""

from collections.abc import Sequence

from msgspec import Struct

from models import gate, training
from models.adaptation import adapt
from models.evaluation.overlap import duplicating, merge
from models.evaluation.splits import select, texts, without
from models.evaluation.trials import fit
from models.gate import Division, Labelled, divide, is_rumor, judge
from models.model import Model
from posts.dumps import Corpus

MIN_TRAINING = 50


class Decision(Struct, frozen=True):
    candidate: Model | None
    promote: bool
    reason: str  # one sentence
    figures: dict[str, float]


def propose(
    current: Model, labelled: Sequence[Labelled], base: Corpus | None = None, seed: int = 0
) -> Decision:
    """The candidate is never refitted after the gate, so what is promoted is what was judged."""
    division = divide(current, labelled)
    counts: dict[str, float] = {"labels": len(labelled), "held_out": len(division.held_out)}
    if shortage := _shortage(division):
        return Decision(None, False, shortage, counts)
    if base is None:
        windows = [window for window, _ in division.earlier]
        candidate = adapt(current, windows, is_rumor(division.earlier), seed)
    else:
        candidate = fit(_with_base(division, base), current.card.preset, seed)
    finding = judge(current, candidate, division, seed)
    return Decision(candidate, finding.passed, finding.reason, counts | finding.figures)


def _shortage(division: Division) -> str | None:
    needs = (
        (division.held_out, gate.MIN_HELD_OUT, gate.MIN_PER_CLASS),
        (division.earlier, MIN_TRAINING, training.MIN_PER_CLASS),
    )
    purposes = ("that the current model has not seen", "to train on besides those held out")
    for (part, total, each), purpose in zip(needs, purposes, strict=True):
        rumors = int(is_rumor(part).sum())
        if len(part) < total or min(rumors, len(part) - rumors) < each:
            return (
                f"Too few labels: retraining needs {total} {purpose}, with {each} of each class, "
                f"and has {rumors:,} rumors and {len(part) - rumors:,} non-rumors."
            )
    return None


def _with_base(division: Division, base: Corpus) -> Corpus:
    """A reviewer's label overrides the base's, and no held-out post may come in through it."""
    own, held_out = _corpus(division.earlier), _corpus(division.held_out)
    base = without(select(base, (window.id in base.labels for window in base.windows)), held_out)
    return merge([own, select(base, ~duplicating(texts(base), texts(held_out)))])


def _corpus(labelled: Sequence[Labelled]) -> Corpus:
    labels = {window.id: ruling.label == "rumor" for window, ruling in labelled}
    return Corpus([window for window, _ in labelled], labels)
