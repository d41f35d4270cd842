"""Stock Faust with `take`, and TF-IDF with logistic regression from scikit-learn.

Its windows are in a dict, which is cheaper than a Faust table and is lost in a crash.
"""

import sys
from collections import defaultdict
from typing import Any

import faust
import joblib

from benchmarks.peers import common

model, table = joblib.load(sys.argv[2]), common.Table()
windows: dict[str, common.Window] = defaultdict(common.new_window)
app = faust.App(
    common.NAME,
    broker=f"kafka://{common.KAFKA}",
    web_enabled=False,
    web_bind="127.0.0.1",
    broker_commit_interval=0.5,
    stream_buffer_maxsize=10_000,
    consumer_max_fetch_size=4 * 2**20,
    producer_linger=0.02,
    topic_disable_leader=True,  # an idle partition would hold the others back
)
verdicts = app.topic(common.OUTPUT, key_type=str)


@app.agent(app.topic(common.INPUT, key_type=str))
async def detect(stream: Any) -> None:
    async for events in stream.take_events(5_000, within=0.1):
        due = list({it.key for it in events if common.update(windows[it.key], it.key, it.value)})
        if not due:
            continue
        texts = [
            " ".join([windows[key]["text"], *(text for _, text in windows[key]["replies"])])
            for key in due
        ]
        scores = model.predict_proba(texts)[:, 1].tolist()
        rows = [common.verdict(key, windows[key], p) for key, p in zip(due, scores, strict=True)]
        table.upsert(rows)
        for row in rows:
            await verdicts.send(key=row["conversation_id"], value=row)


common.announce()
sys.argv[1:] = ["worker", "--without-web", "--loglevel", "error"]
app.main()
