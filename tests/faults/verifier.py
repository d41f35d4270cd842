"""Checks a drained deployment from the outside: it reads the topics and the tables, no more."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime

from models import file
from models.live import Example, Learner
from models.scorer import score
from posts.decode import decode
from posts.errors import Unreadable
from posts.label import settle
from posts.label_message import decode_label
from posts.post import Skip
from posts.threads import Threads


@dataclass
class Findings:
    lost: int = 0
    counted_twice: int = 0
    unlike_score: int = 0
    unlike_topic: int = 0


def verify(stream):
    cluster = stream.cluster
    posts = [record for topic in cluster.inputs for record in stream.read(topic)]
    labels = stream.read(cluster.labels)
    threads, ids, unreadable = _thread(posts)

    sent = Counter((record.topic, record.partition) for record in posts + labels)
    counted = Counter()
    for topic, partition, counts in stream.sql("SELECT topic, partition, counts FROM progress"):
        counted[topic, partition] = sum(counts.values())
    unstored = ids - {id_ for (id_,) in stream.sql("SELECT id FROM posts")}
    rejected = {dict(record.headers)["origin"].decode() for record in stream.read(cluster.rejected)}
    ((replies,),) = stream.sql("SELECT coalesce(sum(total_replies), 0) FROM spreading")

    rows, expected = stream.rows(), _score(stream, threads.windows(), labels)
    last = {id_: verdict for id_, verdict in stream.last_messages().items() if verdict}
    return Findings(
        lost=max((sent - counted).total(), len(unstored) + len(unreadable - rejected)),
        counted_twice=(counted - sent).total() + max(0, replies - threads.replies()),
        unlike_score=sum(not _alike(rows.get(id_), expected.get(id_)) for id_ in rows | expected),
        unlike_topic=sum(rows.get(id_) != last.get(id_) for id_ in rows | last),
    )


def _thread(records):
    threads, ids, unreadable = Threads(), set(), set()
    for record in records:
        try:
            events = decode(record.value)
        except Unreadable:
            unreadable.add(f"{record.topic}:{record.partition}:{record.offset}")
            continue
        if not isinstance(events, Skip):
            header = dict(record.headers).get("conversation-id")
            threads.add(events, header and header.decode())
            ids.update(event.id for event in events)
    return threads, ids, unreadable


def _score(stream, windows, label_records):
    ((data,),) = stream.sql(
        "SELECT file FROM promotions JOIN models USING (version)"
        " WHERE rolled_back_at IS NULL ORDER BY id DESC LIMIT 1"
    )
    model, sources = file.from_bytes(bytes(data)), {it.id: it.source for it in windows}
    rulings = settle(
        decode_label(record.value, datetime.fromtimestamp(record.timestamp / 1000, UTC))
        for record in label_records
    )
    learner = Learner(model)
    learner.update({id_: Example(sources.get(id_), ruling) for id_, ruling in rulings.items()})
    return {verdict.conversation_id: verdict for verdict in score(windows, model, learner)}


def _alike(row, expected):
    return (
        row is not None
        and expected is not None
        and (row.replies, row.reviewer_label) == (expected.replies, expected.reviewer_label)
        and abs((row.probability or 0) - (expected.probability or 0)) <= 0.001
    )
