"""Asks every member about some windows, in the same way for training and for scoring."""

from collections.abc import Mapping, Sequence

import numpy as np

from models.member import Member
from models.stacker import ALWAYS, Opinions
from posts.window import MAX_REPLIES, Window


def consult(members: Mapping[str, Member], windows: Sequence[Window]) -> Opinions:
    log_odds = {name: member.log_odds(windows) for name, member in members.items()}
    replies = np.array([min(len(window.replies), MAX_REPLIES) for window in windows])
    conditions = {ALWAYS: np.ones(len(windows)), "replies": np.sqrt(replies / MAX_REPLIES)}
    conditions |= {f"without {name}": np.isnan(said) * 1.0 for name, said in log_odds.items()}
    return Opinions(log_odds, conditions)
