"""The guarantees in docs/guarantees.md, against real Kafka, real Postgres and real workers."""

import ipaddress
import json
import secrets
import signal
import subprocess
import time

import psutil
from sqlalchemy import make_url

from tests.fiction import deletion, event, post, reply, shuffled_with_repeats
from tests.harness import PROGRAM, assert_agree, scored, write_lines


def expected(stream, messages):
    return scored(write_lines(stream.folder / "sent.jsonl", messages), stream.folder)


def counted(stream):
    return sum(sum(counts.values()) for counts in stream.status()["messages"].values())


def test_promise_1_stream_equals_batch(stream):
    messages = shuffled_with_repeats(event(60))
    stream.start_worker("--batch-size", 7)
    stream.start_worker("--batch-size", 100)
    stream.await_rebalance()
    stream.send(*messages[0::3])
    stream.send(*messages[1::3], key="one partition for all")
    stream.send(*messages[2::3], topic=stream.replies_topic)
    stream.drain()
    assert_agree(stream.rows(), expected(stream, event(60)))


def test_promise_2_nothing_is_lost(stream):
    messages = shuffled_with_repeats(event(100))
    parts = [messages[n::4] for n in range(4)]

    def midway(part):
        before = counted(stream)
        stream.send(*part)
        stream.until(lambda: counted(stream) > before)

    doomed = stream.start_worker("--batch-size", 5)
    midway(parts[0])
    stream.kill(doomed)
    stream.start_worker("--batch-size", 5)
    midway(parts[1])
    stream.postgres.kill()
    stream.until(lambda: "cannot use Postgres" in stream.log.read_text())
    stream.postgres.start()
    midway(parts[2])
    stream.kafka.kill()
    stream.kafka.start()
    stream.start_worker("--batch-size", 5)
    midway(parts[3])
    stream.drain()
    assert_agree(stream.rows(), expected(stream, messages))
    assert stream.status()["messages"] == {stream.cluster.posts: {"applied": len(messages)}}
    stream.assert_topic_agrees()


def test_promise_3_the_topic_agrees_with_the_table(stream):
    messages = shuffled_with_repeats(event(40))
    frozen = stream.start_worker("--batch-size", 3)
    stream.start_worker("--batch-size", 3)
    stream.await_rebalance()
    stream.send(*messages)
    stream.until(stream.rows)
    frozen.send_signal(signal.SIGSTOP)
    time.sleep(1)
    frozen.send_signal(signal.SIGCONT)
    stream.drain()
    for worker in list(stream.workers):
        stream.stop(worker)
    # Stored while no worker runs: only the outbox can get this to the topic.
    stream.run("forget", "--post", erased := next(iter(stream.rows())))
    stream.start_worker()
    stream.drain()
    stream.assert_topic_agrees()
    assert stream.last_messages()[erased] is None


def test_promise_4_one_bad_message_stops_nothing(stream):
    bad = {
        b"\xff\xfe": "not JSON",
        b'{"id": "x", "text": "\xff"}': "UTF-8",
        b"[]": "wrong shape",
        b"": "empty",
        None: "empty",
        b'{"id": "x", "text": "", "y": %b}' % (b"[" * 9000 + b"]" * 9000): "nested",
        json.dumps(post("x", "long " * 185_000)).encode(): "larger than",
    }
    odd = post("odd", "Nul \0 and half a pair \ud83d at the dam", author_followers=10**40)
    for number, payload in enumerate(bad):
        stream.send(post(f"good{number}"), payload, key="same partition")
    stream.send(odd, {"limit": {"track": 3}}, key="same partition")
    stream.send(b"not a label", topic=stream.cluster.labels)
    swelling = {"id_str": "swelling", "text": "&nGt;" * 179_000}
    stream.send(swelling, post("handle", author_handle=secrets.token_hex(300_000)))
    stream.start_worker()
    stream.drain()
    assert stream.last_messages().keys() == {
        "odd",
        "swelling",
        "handle",
        *(f"good{n}" for n in range(len(bad))),
    }
    rejected = {
        record.value: dict(record.headers) for record in stream.read(stream.cluster.rejected)
    }
    assert rejected.pop(b"not a label")["origin"] == f"{stream.cluster.labels}:0:0".encode()
    assert rejected.keys() == bad.keys()
    assert all(reason in rejected[payload]["reason"].decode() for payload, reason in bad.items())
    counts = {"applied": len(bad) + 3, "rejected": len(bad), "skipped: limit notice": 1}
    assert stream.status()["messages"][stream.cluster.posts] == counts


def test_promise_5_a_deleted_post_is_gone(stream):
    claim = "The zeppelin factory in Oskmere has quietly shut its gates"
    kept = [post("kept", f"{claim} today"), reply("below", "doubt", "Who says so?", 2)]
    doomed = [
        post("claim", claim.replace("quietly", "secretly")),
        reply("doubt", "kept", "Balderdash, I work there"),
        post("essay", "My memoirs of Quillport", author_id="42", author_handle="memoirist"),
    ]
    stream.start_worker()
    stream.send(*kept, *doomed)
    stream.drain()
    untaught = stream.rows()["kept"].model_probability
    stream.run("label", "claim", "rumor", "--note", "It says secretly")
    stream.drain()
    assert stream.rows()["kept"].probability > untaught + 0.01

    stream.send(deletion("claim"), deletion("doubt"))
    stream.run("forget", "--author", "42")
    stream.send(*doomed, post("sequel", "More memoirs", author_id="42"))
    stream.drain()
    stream.run("label", "claim", "rumor", "--note", "It says secretly")
    stream.drain()

    assert_agree(stream.rows(), expected(stream, [*kept, doomed[1], deletion("doubt")]))
    assert stream.sql("SELECT DISTINCT conversation_id FROM history") == [("kept",)]
    assert {id_ for id_, it in stream.last_messages().items() if it is None} == {"claim", "essay"}
    assert stream.status()["labelled"] == 0  # which is all that retraining reads
    shown = stream.run("explain", "kept")
    for table in ("verdicts", "history", "labels", "posts"):
        stream.run("export", table, "--out", stream.folder / "out.jsonl")
        shown += (stream.folder / "out.jsonl").read_text()
    for words in ("secretly", "Balderdash", "memoir"):
        assert stream.mentions(words) == []
        assert words not in shown
    assert stream.mentions("zeppelin") != []


def test_promise_7_nothing_listens_beyond_loopback_and_no_secret_reaches_a_log(stream):
    worker = stream.start_worker()
    stream.send(post("s"))
    stream.drain()
    listening = {
        (process.pid, ipaddress.ip_address(connection.laddr.ip).is_loopback)
        for process in psutil.Process().children(recursive=True)
        if (process.is_running() and process.name() in ("java", "postgres"))
        or process.pid == worker.pid
        for connection in _sockets(process)
        if connection.status == psutil.CONN_LISTEN
    }
    assert len(listening) >= 3  # Postgres, Kafka and ZooKeeper
    assert all(is_loopback and pid != worker.pid for pid, is_loopback in listening)

    stream.postgres.stop()
    stream.until(lambda: "cannot use Postgres" in stream.log.read_text())
    stream.postgres.start()
    url = make_url(stream.postgres.url)
    wrong = url.set(password=f"{url.password}x").render_as_string(hide_password=False)
    refused = subprocess.run([*PROGRAM, "status", "--database-url", wrong], capture_output=True)
    assert b"password authentication failed" in refused.stderr
    logs = refused.stderr.decode() + stream.log.read_text() + stream.postgres.log.read_text()
    assert url.password not in logs


def _sockets(process):
    try:
        return process.net_connections()
    except psutil.NoSuchProcess:  # a backend that has just ended
        return []
