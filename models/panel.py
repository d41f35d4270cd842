"""Asks the members about some windows, in the same way for training and for scoring."""

from collections.abc import Mapping, Sequence
from itertools import compress

import numpy as np
from msgspec import Struct

from models.member import Combining, Member, Remembering
from models.stacker import ALWAYS, Opinions
from posts.window import MAX_REPLIES, Window


class Triage(Struct, frozen=True):
    """The costly members are asked only where no cheap member is sure."""

    costly: tuple[str, ...] = ()
    sure: dict[str, float] = {}  # member -> the size of log-odds at which it is sure


def consult(members: Mapping[str, Member], triage: Triage, windows: Sequence[Window]) -> Opinions:
    said = {name: m.log_odds(windows) for name, m in members.items() if name not in triage.costly}
    in_doubt = np.ones(len(windows), dtype=bool)
    for name, sure in triage.sure.items():
        in_doubt &= ~(abs(said[name]) >= sure)
    doubtful = list(compress(windows, in_doubt))

    replies = np.array([min(len(window.replies), MAX_REPLIES) for window in windows])
    conditions = {ALWAYS: np.ones(len(windows)), "replies": np.sqrt(replies / MAX_REPLIES)}
    for name in triage.costly:
        member, said[name] = members[name], np.full(len(windows), np.nan)
        if doubtful:
            said[name][in_doubt] = member.log_odds(doubtful)
        if isinstance(member, Remembering):
            conditions[f"new to {name}"] = novelty = np.zeros(len(windows))
            if doubtful:
                novelty[in_doubt] = member.novelty(doubtful)
    said |= {name: m.combine(said) for name, m in members.items() if isinstance(m, Combining)}
    conditions |= {f"without {name}": np.isnan(said[name]) * 1.0 for name in members}
    return Opinions({name: said[name] for name in members}, conditions)
