"""Verdicts on held-out conversations, as a table with one row for each."""

from collections.abc import Callable, Sequence
from random import Random

import pandas as pd
from msgspec.structs import replace

from featurizers.text import without_addressees
from models.evaluation.trials import Trial
from models.scorer import score
from models.verdict import Verdict
from posts.post import Post
from posts.window import Window

MEMBER = "score_"  # begins the name of each member's column
CHATTER = 5000  # enough for a standard error of 0.3 points at a rate of 5%


def predict(
    trials: Sequence[Trial], view: Callable[[Window], Window] | None = None
) -> pd.DataFrame:
    """`view` changes what the model is shown of each conversation."""
    tables = []
    for trial in trials:
        windows = [view(window) if view else window for window in trial.test.windows]
        tables.append(tabulate(trial, score(windows, trial.model)))
    return pd.concat(tables, ignore_index=True)


def at_replies(trials: Sequence[Trial], replies: int) -> pd.DataFrame:
    return predict(trials, lambda window: window.cut(replies))


def without_authors(window: Window) -> Window:
    source, *replies = (replace(post, author=None) for post in (window.source, *window.replies))
    return Window(source, tuple(replies))


def as_source(reply: Post) -> Window:
    text = without_addressees(reply.text)
    return Window(replace(reply, text=text, parent_id=None, conversation_id=None))


def tabulate(trial: Trial, verdicts: Sequence[Verdict]) -> pd.DataFrame:
    """An unscored post has no probability, and counts as not flagged."""
    rows = [
        {
            "conversation_id": verdict.conversation_id,
            "split": trial.name,
            "event": trial.test.events.get(verdict.conversation_id),
            "rumor": trial.test.labels[verdict.conversation_id],
            "flagged": verdict.label == "rumor",
            "probability": verdict.probability,
            "replies": verdict.replies,
            **{MEMBER + name: probability for name, probability in verdict.scores.items()},
        }
        for verdict in verdicts
    ]
    numbers = ["probability", *(MEMBER + name for name in trial.model.members)]
    return pd.DataFrame(rows).astype(dict.fromkeys(numbers, float))


def chatter(trials: Sequence[Trial], seed: int = 0) -> dict[str, float] | None:
    """Replies of held-out threads, scored as sources, stand in for a feed's ordinary posts."""
    replies = [
        (index, reply)
        for index, trial in enumerate(trials)
        for window in trial.test.windows
        for reply in window.replies
    ]
    sample = Random(seed).sample(replies, min(CHATTER, len(replies)))
    calls = []
    for index, trial in enumerate(trials):
        windows = [as_source(reply) for owner, reply in sample if owner == index]
        calls += [verdict.label for verdict in score(windows, trial.model)]
    if not (scored := len(calls) - calls.count("unscored")):
        return None
    return {
        "posts": len(calls),
        "scored": scored / len(calls),
        "flagged": calls.count("rumor") / scored,
    }
