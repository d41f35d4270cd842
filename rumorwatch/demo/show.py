"""The demo from start to end: posts, then a few labels, then SQL, with the desk open throughout."""

import shlex
import time
from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

from sqlalchemy import text
from tqdm import tqdm

from models import file
from models.verdict import Verdict
from posts.label import Label
from rumorwatch.demo import ticker
from rumorwatch.demo.lessons import most_telling
from rumorwatch.demo.rig import Rig, assembled
from rumorwatch.demo.ticker import Ticker
from rumorwatch.desk.access import Access, Alone
from rumorwatch.desk.formats import counted
from rumorwatch.desk.server import serving
from rumorwatch.desk.services import Services
from rumorwatch.interruption import wait
from rumorwatch.terminal import one_line
from streams.replay import LABELER, Recording

EVENT = Path(__file__).with_name("event.jsonl")
EVENT_SPEED = 240  # an hour in 15 seconds
REVIEWER = "demo"
QUERY = """\
SELECT round(probability::numeric, 2) AS probability, replies, left(text, 70) AS text
FROM rumorwatch.verdicts WHERE label = 'rumor' ORDER BY probability DESC LIMIT 5;"""


def run(
    dump: Path | None,
    with_kafka: bool,
    speed: float | None,
    model_file: Path | None,
    port: int,
    stay: bool,
) -> None:
    model = file.load(model_file)
    model.prepare()
    with (
        Recording(dump or EVENT) as recording,
        assembled(model, with_kafka) as rig,
        serving(Services(rig.database, rig.inlet), Access(Alone(REVIEWER)), port) as desk,
    ):
        view = Ticker(rig.database)
        print(f"\nThe review desk is at {desk}", flush=True)
        print(f"\nPlaying {dump or 'a fictional event'}: {recording.posts:,} messages.")
        print(f"A rumor is a claim that is unverified when posted.\n\n{ticker.HEADING}")
        playing = recording.play(rig.inlet, speed or (None if dump else EVENT_SPEED))
        for _ in tqdm(playing, "Playing", len(recording), leave=False, disable=None):
            view.tick()
        _drain(rig, view)
        standing = view.take_stock()
        for verdict in most_telling(standing, recording.truth, model):
            _review(rig, view, verdict, recording.truth)
        _conclude(rig, len(standing))
        if stay:
            _stay(rig, desk)
        else:
            print("\nThe desk closes with the demo. To keep it open, pass --wait.")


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


def _review(rig: Rig, view: Ticker, verdict: Verdict, truth: Mapping[str, bool]) -> None:
    """Plays the reviewer, with the dump's own labels."""
    before = {it.conversation_id: it.label for it in view.take_stock()}
    label = _true_label(verdict.conversation_id, truth)
    print(f"\nA label goes in. This is a {label.label}: {one_line(verdict.text, 60)}")
    rig.inlet.label(label)
    _drain(rig, view)
    # This settles the claim, so that the queue opens on one where a label has more to teach.
    flipped = [
        it.conversation_id
        for it in view.take_stock()
        if it.conversation_id in truth
        and not it.reviewer_label
        and it.label != before.get(it.conversation_id)
    ]
    if flipped:
        print(
            f"It flipped {counted(len(flipped), 'other verdict')}, which the reviewer labels too."
        )
        for id_ in flipped:
            rig.inlet.label(_true_label(id_, truth))
        _drain(rig, view)


def _true_label(id_: str, truth: Mapping[str, bool]) -> Label:
    return Label(id_, "rumor" if truth[id_] else "non-rumor", LABELER, datetime.now(UTC))


def _conclude(rig: Rig, verdicts: int) -> None:
    topic = f" and on the topic {rig.cluster.verdicts}" if rig.cluster else ""
    print(f"\n{verdicts:,} verdicts are in the table rumorwatch.verdicts{topic}. The likeliest:\n")
    with rig.database.transaction() as connection:
        for probability, replies, post in connection.execute(text(QUERY)):
            print(f"  {probability}  {replies:>2} replies  {one_line(post, 70)}")
    print(f"\nThat came from this query, which you can try and change:\n\n{QUERY}", flush=True)


def _stay(rig: Rig, desk: str) -> None:
    print("\nThe services stay up until you press Ctrl-C. In another terminal:\n")
    print(f"  export RUMORWATCH_DATABASE_URL={rig.postgres.url}")
    if rig.cluster:
        print(f"  export RUMORWATCH_KAFKA={rig.cluster.address}")
    psql = shlex.quote(str(rig.postgres.programs / "psql"))
    print(f'  {psql} "$RUMORWATCH_DATABASE_URL"')
    print(f"\nYour turn: open {desk} and press R or N to label a post.", flush=True)
    wait()
