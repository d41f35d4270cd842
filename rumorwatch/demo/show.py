"""The demo from start to end: posts, then a few labels, then SQL."""

import shlex
import signal
import time
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import text
from tqdm import tqdm

from models import file
from models.verdict import Verdict
from posts.label import Label
from rumorwatch.demo import ticker
from rumorwatch.demo.rig import Rig, assembled
from rumorwatch.demo.ticker import Ticker
from rumorwatch.terminal import one_line
from streams.replay import LABELER, Recording

EVENT = Path(__file__).with_name("event.jsonl")
EVENT_SPEED = 240  # an hour in 15 seconds
LABELS = 3
QUERY = """\
SELECT round(probability::numeric, 2) AS probability, replies, left(text, 70) AS text
FROM rumorwatch.verdicts WHERE label = 'rumor' ORDER BY probability DESC LIMIT 5;"""


def run(
    dump: Path | None, with_kafka: bool, speed: float | None, model: Path | None, wait: bool
) -> None:
    with Recording(dump or EVENT) as recording, assembled(file.load(model), with_kafka) as rig:
        view = Ticker(rig.database)
        print(f"\nPlaying {dump or 'a fictional event'}: {recording.posts:,} messages.")
        print(f"A rumor is a claim that is unverified when posted.\n\n{ticker.HEADING}")
        playing = recording.play(rig.inlet, speed or (None if dump else EVENT_SPEED))
        for _ in tqdm(playing, "Playing", len(recording), leave=False, disable=None):
            view.tick()
        _drain(rig, view)
        standing = view.take_stock()
        _label_mistakes(rig, view, standing, recording.truth)
        _conclude(rig, len(standing))
        if wait:
            _wait(rig)


def _drain(rig: Rig, view: Ticker) -> None:
    rig.inlet.flush()
    total = left = rig.backlog()
    with tqdm(desc="Scoring", total=total, leave=False, disable=None, delay=1) as bar:
        while left:
            view.tick()
            time.sleep(0.3)
            left = rig.backlog()
            bar.update(max(0, total - left - bar.n))
    view.show()


def _label_mistakes(
    rig: Rig, view: Ticker, standing: Sequence[Verdict], truth: Mapping[str, bool]
) -> None:
    """Plays the reviewer, with the dump's own labels, where the model is furthest from them."""
    errors = {
        verdict.conversation_id: (
            abs(truth[verdict.conversation_id] - verdict.probability),
            verdict,
        )
        for verdict in standing
        if verdict.conversation_id in truth and verdict.probability is not None
    }
    for id_ in sorted(errors, key=lambda id_: -errors[id_][0])[:LABELS]:
        label = Label(id_, "rumor" if truth[id_] else "non-rumor", LABELER, datetime.now(UTC))
        print(f"\nA label goes in. This is a {label.label}: {one_line(errors[id_][1].text, 60)}")
        rig.inlet.label(label)
        _drain(rig, view)
        view.take_stock()


def _conclude(rig: Rig, verdicts: int) -> None:
    topic = f" and on the topic {rig.cluster.verdicts}" if rig.cluster else ""
    print(f"\n{verdicts:,} verdicts are in the table rumorwatch.verdicts{topic}. The likeliest:\n")
    with rig.database.transaction() as connection:
        for probability, replies, post in connection.execute(text(QUERY)):
            print(f"  {probability}  {replies:>2} replies  {one_line(post, 70)}")
    print(f"\nThat came from this query, which you can try and change:\n\n{QUERY}", flush=True)


def _wait(rig: Rig) -> None:
    print("\nThe services stay up until you press Ctrl-C. In another terminal:\n")
    print(f"  export RUMORWATCH_DATABASE_URL={rig.postgres.url}")
    if rig.cluster:
        print(f"  export RUMORWATCH_KAFKA={rig.cluster.address}")
    psql = shlex.quote(str(rig.postgres.programs / "psql"))
    print(f'  {psql} "$RUMORWATCH_DATABASE_URL"', flush=True)
    while True:
        signal.pause()
