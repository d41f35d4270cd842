"""Why a window got its verdict. Computed on demand, because it scores many variants of a post."""

from typing import TYPE_CHECKING

from msgspec import Struct

from models.member import Combining
from models.model import Model
from models.panel import consult
from models.scorer import score
from models.verdict import Call
from posts.window import Window

if TYPE_CHECKING:
    from models.live import Learner


class Reason(Struct, frozen=True):
    text: str
    effect: float  # on the log-odds; above zero is towards rumor


class Reasons(Struct, frozen=True):
    """Each list has the strongest reason first."""

    conversation_id: str
    probability: float | None
    label: Call
    shares: dict[str, float]
    words: list[Reason]
    author: list[Reason]
    replies: list[Reason]


def explain(window: Window, model: Model, learner: "Learner | None" = None) -> Reasons:
    (verdict,) = score([window], model, learner)
    effects: dict[str, dict[str, float]] = {"word": {}, "author": {}, "reply": {}}
    if verdict.probability is not None:
        weights = _weights(model, window)
        for name, member in model.members.items():
            if verdict.scores[name] is None:
                continue
            for evidence in member.evidence(window):
                seen = effects[evidence.about]
                effect = float(weights[name] * evidence.effect)
                seen[evidence.text] = seen.get(evidence.text, 0.0) + effect
    return Reasons(
        conversation_id=window.id,
        probability=verdict.probability,
        label=verdict.label,
        shares=verdict.shares,
        words=_strongest(effects["word"], 5),
        author=_strongest(effects["author"], 3),
        replies=_strongest(effects["reply"], 3),
    )


def _weights(model: Model, window: Window) -> dict[str, float]:
    """How far the verdict's log-odds moves with each member's, directly or through an ensemble."""
    opinions = consult(model.members, model.triage, [window])
    direct = {name: w.item() for name, w in model.stacker.weights_for(opinions).items()}
    weights, said = dict(direct), opinions.log_odds
    for ensemble, member in model.members.items():
        if isinstance(member, Combining):
            for name in said:
                low, high = (member.combine(said | {name: said[name] + d}) for d in (-0.5, 0.5))
                weights[name] += direct[ensemble] * (high - low).item()
    return weights


def _strongest(effects: dict[str, float], count: int) -> list[Reason]:
    ranked = sorted(effects.items(), key=lambda pair: -abs(pair[1]))[:count]
    return [Reason(text, round(effect, 4)) for text, effect in ranked if round(effect, 4)]
