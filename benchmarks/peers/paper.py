"""The main paper's TensorFlow ensemble, called for each event by a stock Faust agent."""

import sys
from pathlib import Path
from typing import Any

import faust

from benchmarks.peers import common
from models import file
from models.scorer import score
from posts.decode import decode
from posts.post import Post
from posts.window import Window

model, table = file.load(Path(sys.argv[2])), common.Table()
score([Window(Post("0", "TensorFlow builds its graphs before the clock starts."))], model)
threads: dict[str, dict[str, Post]] = {}
app = faust.App(
    common.NAME,
    broker=f"kafka://{common.KAFKA}",
    web_enabled=False,
    web_bind="127.0.0.1",
    broker_commit_interval=0.5,
    topic_disable_leader=True,
)
verdicts = app.topic(common.OUTPUT, key_type=str)


@app.agent(app.topic(common.INPUT, key_type=str, value_serializer="raw"))
async def detect(stream: Any) -> None:
    async for key, payload in stream.items():
        (post,) = decode(payload)
        thread = threads.setdefault(key, {})
        thread[post.id] = post
        if key not in thread:
            continue
        window = Window.of(thread[key], (it for it in thread.values() if it.id != key))
        if post.id == key or post in window.replies:
            (scored,) = score([window], model)
            facts = {"text": scored.text, "author": scored.author, "revision": len(thread)}
            row = common.verdict(key, facts | {"replies": window.replies}, scored.probability or 0)
            table.upsert([row])
            await verdicts.send(key=key, value=row)


common.announce()
sys.argv[1:] = ["worker", "--without-web", "--loglevel", "error"]
app.main()
