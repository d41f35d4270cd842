"""Fictional payloads, as each platform sends them.

All the platforms have the same methods, and take small numbers for posts and authors.
"""

import json
from datetime import timedelta

from posts import x
from tests.fiction import START

CLAIM = "Reports that the Varrow dam has been evacuated"


def encoded(payload):
    return json.dumps(payload).encode()


def at(minute):
    return START + timedelta(minutes=minute)


class X:
    name, versions = "twitter", "edit_history_tweet_ids"
    _first = int((START - x.minted_at("0")).total_seconds() * 1000 + 1) << 22

    def id(self, number):
        return str(self._first + number)

    def author_id(self, author):
        return str(9_000 + author)

    def user(self, author):
        return {
            "id": self.author_id(author),
            "username": f"quill{author}",
            "description": "Ferry news",
            "created_at": "2029-01-02T03:04:05.000Z",
            "public_metrics": {"followers_count": 640, "following_count": 0, "tweet_count": 12},
        }

    def wrap(self, tweet, author):
        return {"data": tweet, "includes": {"users": [self.user(77), self.user(author)]}}

    def post(self, number, text=CLAIM, author=1, minute=0, **fields):
        tweet = {
            "id": self.id(number),
            "text": text.replace("&", "&amp;").replace("<", "&lt;"),
            "author_id": self.author_id(author),
            "conversation_id": self.id(number),
            "created_at": at(minute).isoformat(),
            "lang": "en",
            self.versions: [self.id(number)],
        }
        return self.wrap(tweet | fields, author)

    def refers(self, kind, number):
        return {"referenced_tweets": [{"type": kind, "id": self.id(number)}]}

    def reply(self, number, parent, root, text="Is this confirmed?", author=2, minute=1):
        links = self.refers("replied_to", parent) | {"conversation_id": self.id(root)}
        return self.post(number, text, author, minute, **links)

    def quote(self, number, original, text):
        return self.post(number, text, 3, 2, **self.refers("quoted", original))

    def repost(self, number, original, minute=3):
        return self.post(number, f"RT {CLAIM}", 4, minute, **self.refers("retweeted", original))

    def edit(self, number, text, minute=9):
        """Its own number is 500 higher."""
        history = {self.versions: [self.id(number), self.id(number + 500)]}
        return self.post(number + 500, text, 1, minute, **history)

    def deletion(self, number):
        return {"data": {"delete": {"tweet": {"id": self.id(number)}, "event_at": "2031-05-04"}}}

    unrepost = deletion

    def account_deletion(self, author):
        user = {"id": self.author_id(author)}
        return {"data": {"user_delete": {"user": user, "event_at": "2031-05-04"}}}

    def notice(self):
        return {"errors": [{"title": "operational-disconnect"}]}


class XPage(X):
    """A page of a search, with `post` wherever X's newer texts have it for `tweet`."""

    versions = "edit_history_post_ids"

    def wrap(self, tweet, author):
        return super().wrap([tweet], author) | {"meta": {"result_count": 1}}

    def refers(self, kind, number):
        return {"referenced_posts": super().refers(kind, number)["referenced_tweets"]}

    def notice(self):
        return {"meta": {"result_count": 0}}


class XFlat(X):
    def wrap(self, tweet, author):
        return tweet | {"author": self.user(author)}

    def deletion(self, number):
        return super().deletion(number)["data"]

    def account_deletion(self, author):
        return super().account_deletion(author)["data"]


class Bluesky:
    name = "bluesky"

    def author_id(self, author):
        return f"did:plc:quill{author}"

    def id(self, number, author=1):
        return f"at://{self.author_id(author)}/app.bsky.feed.post/{number}"

    def event(self, author, minute, kind, body):
        time_us = round(at(minute).timestamp() * 1e6)
        return {"did": self.author_id(author), "time_us": time_us, "kind": kind, kind: body}

    def commit(self, operation, kind, number, author, minute, **record):
        commit = {"operation": operation, "collection": f"app.bsky.{kind}", "rkey": str(number)}
        claimed = {"record": record | {"createdAt": "1999-01-01T00:00:00Z"}} if record else {}
        return self.event(author, minute, "commit", commit | claimed)

    def post(self, number, text=CLAIM, author=1, minute=0, **fields):
        fields = {"text": text, "langs": ["en"]} | fields
        return self.commit("create", "feed.post", number, author, minute, **fields)

    def reply(self, number, parent, root, text="Is this confirmed?", author=2, minute=1):
        parent_id = self.id(parent, 1 if parent == root else 2)
        reply = {"root": {"uri": self.id(root)}, "parent": {"uri": parent_id}}
        return self.post(number, text, author, minute, reply=reply)

    def quote(self, number, original, text):
        embed = {"$type": "app.bsky.embed.record", "record": {"uri": self.id(original)}}
        return self.post(number, text, 1, 2, embed=embed)

    def repost(self, number, original, minute=3):
        subject = {"uri": self.id(original)}
        return self.commit("create", "feed.repost", number, 4, minute, subject=subject)

    def edit(self, number, text, minute=9):
        return self.commit("update", "feed.post", number, 1, minute, text=text, langs=["en"])

    def deletion(self, number, author=1):
        return self.commit("delete", "feed.post", number, author, 20)

    def unrepost(self, number):
        return self.commit("delete", "feed.repost", number, 4, 20)

    def account_deletion(self, author):
        return self.event(author, 30, "account", {"active": False, "status": "deleted"})

    def notice(self):
        return self.commit("create", "feed.like", 1, 1, 0, subject={"uri": self.id(1)})


class BlueskyV2(Bluesky):
    def event(self, author, minute, kind, body):
        payload = {
            "$type": f"network.bsky.jetstream.subscribeEvents#{kind}",
            "seq": 7,
            "did": self.author_id(author),
            "time": at(minute).isoformat(),
        }
        return {
            "$type": "message",
            "payload": payload | (body if kind == "commit" else {kind: body}),
        }


class Mastodon:
    name, account_deletion = "mastodon", None  # a server deletes each status instead

    def __init__(self, server="quill.example"):
        self.server = server

    def id(self, number):
        return f"https://varrow.example/statuses/{number}"

    def local_id(self, number):
        return str((round(START.timestamp() * 1000) + number * 10_000) << 16)

    def author_id(self, author):
        return f"https://varrow.example/@quill{author}"

    def wrap(self, event, payload):
        return {"server": self.server, "event": event, "payload": payload}

    def status(self, number, text=CLAIM, author=1, minute=0, **fields):
        return {
            "id": self.local_id(number),
            "uri": self.id(number),
            "url": f"{self.author_id(author)}/{number}",
            "content": f"<p>{text.replace('&', '&amp;').replace('<', '&lt;')}</p>",
            "created_at": at(minute).isoformat(),
            "in_reply_to_id": None,
            "language": "en",
            "visibility": "public",
            "account": {"id": "3", "acct": f"quill{author}", "url": self.author_id(author)},
        } | fields

    def post(self, *arguments, **fields):
        return self.wrap("update", self.status(*arguments, **fields))

    def reply(self, number, parent, root, text="Is this confirmed?", author=2, minute=1):
        return self.post(number, text, author, minute, in_reply_to_id=self.local_id(parent))

    def quote(self, number, original, text):
        return self.post(number, text, quote={"quoted_status": self.status(original)})

    def repost(self, number, original, minute=3):
        return self.post(number, "", 4, minute, reblog=self.status(original))

    def edit(self, number, text, minute=9):
        status = self.status(number, text, edited_at=at(minute).isoformat())
        return self.wrap("status.update", status)

    def deletion(self, number):
        return self.wrap("delete", self.local_id(number))

    unrepost = deletion

    def notice(self):
        return {"stream": ["user"], "event": "filters_changed"}


class MastodonRecording(Mastodon):
    """New statuses as REST gives them, and the rest as a WebSocket does. Neither names a server."""

    def wrap(self, event, payload):
        if event == "update":
            return payload
        text = payload if event == "delete" else json.dumps(payload)
        return {"stream": ["public"], "event": event, "payload": text}


LIVE = [X(), XPage(), XFlat(), Bluesky(), BlueskyV2(), Mastodon(), MastodonRecording()]


def story(platform):
    """Leaves source 1, edited, with three replies and a repost; and source 8, which quotes it."""
    messages = [
        platform.post(1),
        platform.reply(2, 1, 1),
        platform.reply(3, 2, 1, "Source?", minute=2),
        platform.repost(4, 1),
        platform.repost(5, 1),
        platform.unrepost(5),
        platform.edit(1, "Correction: the dam is only being inspected"),
        # On X, a reply to an edited post names the edit.
        platform.reply(6, *[501 if platform.name == "twitter" else 1] * 2, minute=10),
        platform.post(7, "Our town library will close for good"),
        platform.edit(7, "Our town library will close today"),
        platform.deletion(507 if platform.name == "twitter" else 7),
        platform.quote(8, 1, "Can anyone see the dam from there?"),
        platform.notice(),
    ]
    if platform.account_deletion:
        messages += [
            platform.post(9, "A ferry at Quillport is on fire", author=6),
            platform.reply(10, 1, 1, "Awful news", author=6),
            platform.account_deletion(6),
        ]
    return messages
