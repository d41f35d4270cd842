"""Verdicts on the terminal as they change."""

import time

from tqdm import tqdm

from models.verdict import Verdict
from rumorwatch.terminal import one_line
from store import verdicts
from store.database import Database

HEADING = f"{'probability':>12}  {'verdict':<9}  {'replies':>7}  {'cause':<5}  post"
_EVERY_SECONDS = 0.2
_LINES_AT_ONCE = 12
_NOTICEABLE = 0.02


class Ticker:
    """It shows the latest few changes each time, so a flood of them stays readable."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._shown: dict[str, Verdict] = {}
        self._due = 0.0

    def tick(self) -> None:
        if time.monotonic() >= self._due:
            self.show()

    def show(self) -> None:
        with self._database.transaction() as connection:
            latest = verdicts.latest(connection, _LINES_AT_ONCE)
        for verdict in latest:
            if _is_news(verdict, before := self._shown.get(verdict.conversation_id)):
                tqdm.write(_line(verdict, before))
                self._shown[verdict.conversation_id] = verdict
        self._due = time.monotonic() + _EVERY_SECONDS

    def take_stock(self) -> list[Verdict]:
        """Every verdict as it stands. From here on, changes are shown against these."""
        with self._database.transaction() as connection:
            standing = verdicts.latest(connection, None)
        self._shown = {verdict.conversation_id: verdict for verdict in standing}
        return standing


def _is_news(verdict: Verdict, before: Verdict | None) -> bool:
    if before is None or verdict.label != before.label:
        return True
    return abs((verdict.probability or 0) - (before.probability or 0)) >= _NOTICEABLE


def _line(verdict: Verdict, before: Verdict | None) -> str:
    steps = [it.probability for it in (before, verdict) if it and it.probability is not None]
    probability = " → ".join(f"{step:.2f}" for step in steps)
    columns = f"{probability:>12}  {verdict.label:<9}  {verdict.replies:>7}  {verdict.cause:<5}"
    return f"{columns}  {one_line(verdict.text, 58)}"
