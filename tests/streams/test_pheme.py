"""All of PHEME through Kafka and Faust."""

import pytest

from posts import dumps
from posts.decode import decode
from tests.fiction import shuffled_with_repeats
from tests.harness import assert_agree, scored


@pytest.fixture(scope="module")
def batch(pheme, tmp_path_factory):
    return scored(pheme, tmp_path_factory.mktemp("pheme"))


@pytest.fixture(scope="module")
def tweets(pheme):
    return [(entry.payload, entry.conversation_id) for entry in dumps.read(pheme)]


def assert_is_pheme(stream, batch):
    rows = stream.rows()
    assert (len(rows), sum(row.replies for row in rows.values())) == (5_802, 70_559)
    assert_agree(rows, batch)
    stream.assert_topic_agrees()


def test_a_replay(stream, pheme, batch):
    stream.start_worker()
    stream.run("replay", pheme)
    stream.drain()
    assert_is_pheme(stream, batch)


def test_shuffled_and_repeated_on_two_topics_with_two_workers_and_a_kill(stream, tweets, batch):
    messages = shuffled_with_repeats(tweets)
    for payload, thread in messages:
        topic = None if decode(payload)[0].id == thread else stream.replies_topic
        stream.inlet.post(payload, thread, thread, topic)
    stream.inlet.flush()
    doomed, _ = stream.start_worker(), stream.start_worker()
    stream.await_rebalance()
    stream.until(lambda: stream.sql("SELECT count(*) > 40000 FROM posts") == [(True,)])
    stream.kill(doomed)
    assert sum(stream.status()["lag"].values()) > 0
    stream.drain()
    assert_is_pheme(stream, batch)
    assert sum(it["applied"] for it in stream.status()["messages"].values()) == len(messages)


def test_with_no_key_and_no_header_on_two_workers(stream, tweets, batch):
    stream.send(*(payload for payload, _ in tweets))
    stream.start_worker()
    stream.start_worker()
    stream.drain()
    rows = stream.rows()
    threads = [rows.pop(id_) for id_ in batch]
    assert (len(threads), sum(row.replies for row in threads)) == (5_802, 69_417)
    # Nothing in these tweets says that they are replies, so each starts a conversation.
    parentless = {post.id for payload, _ in tweets if not (post := decode(payload)[0]).parent_id}
    assert rows.keys() == parentless - batch.keys()
    assert len(rows) == 245
    stream.assert_topic_agrees()
