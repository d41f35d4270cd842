"""What the peers share. Each runs as `python -m benchmarks.peers.NAME INPUT_TOPIC [MODEL]`."""

import os
import sys
from bisect import insort
from typing import Any

import psycopg2
from psycopg2.extras import execute_values

KAFKA, DATABASE_URL = os.environ["RUMORWATCH_KAFKA"], os.environ["RUMORWATCH_DATABASE_URL"]
NAME = os.environ["RUMORWATCH_TOPIC_PREFIX"]  # also its group and its schema
INPUT, OUTPUT = sys.argv[1], f"{NAME}.verdicts"

Window = dict[str, Any]


def new_window() -> Window:
    return {"text": None, "author": None, "replies": [], "revision": 0}


def update(window: Window, key: str, message: dict[str, Any]) -> bool:
    """Adds a tweet or a Jetstream event. True if the conversation needs a new verdict."""
    if commit := message.get("commit"):
        id_ = f"at://{message['did']}/{commit['collection']}/{commit['rkey']}"
        order, text, author = message["time_us"], commit["record"]["text"], message["did"]
    else:
        id_, text, author = message["id_str"], message["text"], message["user"]["screen_name"]
        order = int(id_)
    if id_ == key:
        window.update(text=text, author=author)
    else:
        reply, replies = [order, text], window["replies"]
        if reply in replies or (len(replies) == 20 and reply > replies[-1]):
            return False
        insort(replies, reply)
        del replies[20:]
    window["revision"] += 1
    return window["text"] is not None


def verdict(key: str, window: Window, probability: float) -> dict[str, Any]:
    return {
        "conversation_id": key,
        "probability": probability,
        "label": "rumor" if probability >= 0.5 else "non-rumor",
        "replies": len(window["replies"]),
        "revision": window["revision"],
        "text": window["text"],
        "author": window["author"],
    }


class Table:
    def __init__(self) -> None:
        self._connection = psycopg2.connect(DATABASE_URL)
        self._connection.autocommit = True
        self._connection.cursor().execute(
            f"CREATE TABLE {NAME}.peer (conversation_id text PRIMARY KEY, probability float,"
            " label text, replies int, revision int, text text, author text)"
        )

    def upsert(self, verdicts: list[dict[str, Any]]) -> None:
        columns = "probability", "label", "replies", "revision", "text", "author"
        updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
        execute_values(
            self._connection.cursor(),
            f"INSERT INTO {NAME}.peer VALUES %s "
            f"ON CONFLICT (conversation_id) DO UPDATE SET {updates}",
            [tuple(it.values()) for it in verdicts],
            page_size=1_000,
        )


def announce() -> None:
    """The clock starts here, as it does when a rumorwatch worker logs the same word."""
    print("serving", flush=True)
