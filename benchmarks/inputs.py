"""The benchmarks' inputs, all made from PHEME. Each message is a key and a payload."""

import random
import re
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from msgspec import json

from posts import dumps

Messages = Iterator[tuple[str, bytes]]
_LEADING_MENTIONS = re.compile(r"^(@\w+\s+)+")


class Inputs:
    def __init__(self, data: Path) -> None:
        self.archive = data / "pheme.tar.xz"
        entries = list(dumps.read(self.archive))
        self.labels = {it.conversation_id: it.label for it in entries if it.label is not None}
        # Without the archive's indentation, as the platform sent them. Ids rise with time.
        tweets = [(it.conversation_id or "", json.format(it.payload, indent=-1)) for it in entries]
        self._tweets = sorted(tweets, key=lambda pair: json.decode(pair[1])["id"])
        texts = (json.decode(payload)["text"] for _, payload in self._tweets[::20])
        self._words = [word for text in texts for word in text.split() if word.isalpha()]

    def pheme(self) -> Messages:
        return iter(self._tweets)

    def tenfold(self) -> Messages:
        for copy in range(1, 11):
            yield from self.varied(copy)

    def varied(self, copy: int) -> Messages:
        """PHEME with new ids, and two more words in each text, so that no cache can answer."""
        rng, shift = random.Random(copy), copy * 10**18
        for key, payload in self._tweets:
            tweet = json.decode(payload)
            for field in ("id", "in_reply_to_status_id"):
                if tweet[field]:
                    tweet[field] += shift
                    tweet[f"{field}_str"] = str(tweet[field])
            tweet["text"] = self._reworded(tweet["text"], rng)
            tweet["user"]["followers_count"] += copy
            yield str(int(key) + shift), json.encode(tweet)

    def bluesky(self) -> Messages:
        """Jetstream's events, with no author details. Half start a conversation, mostly chatter."""
        rng = random.Random(0)
        roots: list[str] = []
        for number, (_, payload) in enumerate(rng.sample(self._tweets, 60_000)):
            did, text = f"did:plc:{rng.randrange(10**6):024}", json.decode(payload)["text"]
            record: dict[str, Any] = {
                "$type": "app.bsky.feed.post",
                "createdAt": datetime.fromtimestamp(1_800_000_000 + number, UTC),
                "langs": ["en"],
                "text": _LEADING_MENTIONS.sub("", text),
            }
            if number % 2:
                link = {"uri": (key := rng.choice(roots[-2_000:])), "cid": "b" * 59}
                record["reply"] = {"parent": link, "root": link}
            else:
                roots.append(key := f"at://{did}/app.bsky.feed.post/{number}")
            commit = {"operation": "create", "collection": record["$type"], "rkey": str(number)}
            event = {"did": did, "time_us": (1_800_000_000 + number) * 10**6, "kind": "commit"}
            yield key, json.encode(event | {"commit": commit | {"record": record, "cid": "b" * 59}})

    def labelled(self, count: int) -> Sequence[tuple[str, bytes, bool]]:
        """Sources of their own that resemble PHEME's, which is the live learner's hardest case."""
        sources = [
            (key, payload, bool(self.labels[old]))
            for (key, payload), (old, _) in zip(self.varied(11), self._tweets, strict=True)
            if json.decode(payload)["id_str"] == key
        ]
        return random.Random(0).sample(sources, count)

    def _reworded(self, text: str, rng: random.Random) -> str:
        words = text.split(" ")
        for word in rng.choices(self._words, k=2):
            words.insert(rng.randint(1, len(words)), word)
        return " ".join(words)
