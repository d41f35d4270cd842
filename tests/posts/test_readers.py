"""One suite for every platform's reader, and then what is peculiar to each."""

import random
from contextlib import suppress

import pytest

from posts.decode import PLATFORMS, decode
from posts.errors import Unreadable
from posts.post import AccountDeletion, Alias, Deletion, Event, Post, Repost, Skip
from posts.threads import Threads
from tests import fiction, platforms
from tests.platforms import CLAIM, LIVE, at, encoded, story

x, bluesky, mastodon = platforms.X(), platforms.Bluesky(), platforms.Mastodon()


class Ours:
    name = repost = edit = account_deletion = notice = quote = None

    def id(self, number):
        return str(2**60 + number)

    def author_id(self, author):
        return f"a{author}"

    def post(self, number, text=CLAIM, author=1, minute=0, **fields):
        fields |= {"author_id": self.author_id(author), "language": "en"}
        return fiction.post(2**60 + number, text, minute, **fields)

    def reply(self, number, parent, root, text="Is this confirmed?", minute=1):
        return self.post(number, text, 2, minute, parent_id=self.id(parent))

    def deletion(self, number):
        return fiction.deletion(self.id(number))


class Tweets(Ours):
    name = "twitter"

    def post(self, number, text=CLAIM, author=1, minute=0, parent_id=None):
        return {
            "id": 2**60 + number,
            "text": text.replace("&", "&amp;"),
            "created_at": f"{at(minute):%a %b %d %H:%M:%S +0000 %Y}",
            "lang": "en",
            "in_reply_to_status_id": parent_id,
            "user": {"id_str": self.author_id(author)},
        }

    def deletion(self, number):
        return {"delete": {"status": {"id": 2**60 + number}}}


def each(some):
    return pytest.mark.parametrize("platform", some, ids=lambda it: type(it).__name__)


ALL = [*LIVE, Ours(), Tweets()]


def read(message):
    return decode(encoded(message))


def windows(*messages):
    threads = Threads()
    for decoded in map(read, messages):
        if not isinstance(decoded, Skip):
            threads.add(decoded)
    return {window.id: window for window in threads.windows()}


@each(ALL)
def test_a_source(platform):
    source = read(platform.post(1, "Tea & <biscuits> at the shelter", minute=5))[0]
    assert (source.id, source.text) == (platform.id(1), "Tea & <biscuits> at the shelter")
    assert (source.created_at, source.edited_at, source.language) == (at(5), None, "en")
    assert (source.platform, source.author.id) == (platform.name, platform.author_id(1))


@each(ALL)
@pytest.mark.parametrize(("text", "expected"), [("", ""), ("a\0b \ud83d", "a\ufffdb \ufffd")])
def test_text_that_is_empty_or_that_postgres_would_refuse(platform, text, expected):
    assert read(platform.post(1, text))[0].text == expected
    if platform.edit:
        assert read(platform.edit(1, text))[0].text == expected


@each(ALL)
def test_replies_join_their_source_in_time_order_whichever_comes_first(platform):
    late, early = platform.reply(3, 2, 1, "Late", minute=7), platform.reply(2, 1, 1, "Early")
    (window,) = windows(late, early, platform.post(1)).values()
    assert [reply.text for reply in window.replies] == ["Early", "Late"]


@each(ALL)
def test_a_deletion_holds_before_or_after_its_post(platform):
    messages = [platform.post(1), platform.deletion(1)]
    assert windows(*messages) == windows(*messages[::-1]) == {}


@each(LIVE)
def test_edits_reposts_quotes_and_deleted_accounts_in_any_order(platform):
    expected = windows(*story(platform))
    assert expected.keys() == {platform.id(1), platform.id(8)}
    edited = expected[platform.id(1)]
    assert edited.source.text.startswith("Correction")
    assert (edited.source.created_at, len(edited.replies)) == (at(0), 3)
    for seed in range(20):
        assert windows(*fiction.shuffled_with_repeats(story(platform), seed)) == expected


@each(LIVE)
def test_an_edit_stands_alone_where_the_first_version_was_missed(platform):
    assert windows(platform.edit(1, "Corrected"))[platform.id(1)].source.text == "Corrected"


@each(LIVE)
def test_a_repost_is_no_post_and_a_notice_is_skipped(platform):
    repost = read(platform.repost(4, 1))[0]
    assert (type(repost), repost.post_id) == (Repost, platform.id(1))
    assert isinstance(read(platform.notice()), Skip)


@each(LIVE)
def test_no_other_platform_claims_its_messages(platform):
    home = type(platform).__mro__[-2].__name__.lower()
    for message in story(platform):
        fields = {key: encoded(value) for key, value in message.items()}
        claimant = next(it for it in PLATFORMS if it.recognises(fields))
        assert claimant.__name__ == f"posts.{home}"


@pytest.mark.parametrize(
    "extra",
    [
        {"data": {"id": "9"}, "meta": {}, "errors": []},
        {"event": "update", "payload": "7", "server": "ours"},
        {"did": "did:plc:quill1", "kind": "commit", "$type": "message", "seq": 1},
        {"content": "<p>Hi</p>", "account": "desk"},
        {"author": {"username": "quill1"}},
    ],
)
def test_our_own_schema_keeps_a_post_with_another_platforms_field_names(extra):
    assert read({"id": "1", "text": "Hi"} | extra) == [Post("1", "Hi")]


ODD = [None, True, -1, 2**70, 1e308, 0.5, "", " ", "\0", "\ud83d", "x" * 500, [], {}, [{}], [None]]
ODD += [
    "&#" + "1" * 5000,
    "http://[",
    "did:",
    "at://",
    "9999-12-31T23:59:59.999999Z",
    "²",
    "9" * 19,
]


def mutated(value, rng):
    if not (value and isinstance(value, dict | list)) or rng.random() < 0.1:
        return rng.choice(ODD)
    value = value.copy()
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    if rng.random() < 0.15:
        del value[key]
    else:
        value[key] = mutated(value[key], rng)
    return value


@each(ALL)
def test_a_mutated_payload_is_read_or_refused(platform):
    rng, outcomes = random.Random(0), set()
    messages = story(platform) if platform.edit else [platform.reply(2, 1, 1), platform.deletion(1)]
    for _ in range(1_500):
        payload = bytearray(encoded(mutated(rng.choice(messages), rng)))
        if rng.random() < 0.2:
            payload[rng.randrange(len(payload))] = rng.randrange(256)
        decoded = None
        with suppress(Unreadable):
            decoded = decode(bytes(payload))
            assert isinstance(decoded, Skip) or all(isinstance(it, Event) for it in decoded)
        outcomes.add(type(decoded))
    assert outcomes >= {list, type(None)}


@pytest.mark.parametrize("note", ["note_tweet", "note_post"])
def test_x_prefers_long_text(note):
    assert read(x.post(1, "All of…", **{note: {"text": "All of it"}}))[0].text == "All of it"


@pytest.mark.parametrize("count", ["tweet_count", "post_count"])
def test_x_authors(count):
    message = x.post(1)
    message["includes"]["users"][1]["public_metrics"] = {count: 0, "followers_count": 640}
    author = read(message)[0].author
    assert (author.handle, author.followers, author.posts) == ("quill1", 640, 0)
    assert (author.following, author.has_url) == (None, False)
    assert read({"data": message["data"]})[0].author.followers is None


def test_x_gives_an_edit_under_the_first_id():
    post, alias = read(x.edit(1, "Corrected"))
    assert (post.id, post.created_at, post.edited_at) == (x.id(1), at(0), at(9))
    assert alias == Alias(x.id(501), x.id(1))


def test_x_orders_edits_that_state_no_time_by_their_ids():
    ids = [str(int(x.id(1)) + (step << 32)) for step in range(3)]
    versions = [
        {"data": {"id": id_, "text": f"Version {n}", "edit_history_tweet_ids": ids}}
        for n, id_ in enumerate(ids)
    ]
    assert windows(*versions[::-1])[ids[0]].source.text == "Version 2"


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ({"delete": {"tweet": {"id": "5", "author_id": "7"}}}, [Deletion("5")]),
        ({"delete": {"status": {"id": 5, "user_id": 7}}}, [Deletion("5")]),
        ({"data": {"tweet_edit": {"edit_tweet_ids": ["5", "6"]}}}, [Alias("6", "5")]),
        ({"data": {"user_suspend": {"user": {}, "event_at": ""}}}, Skip("compliance notice")),
        ({"title": "Refused", "connection_issue": "TooManyConnections"}, Skip("error notice")),
        ({"data": [], "meta": {"result_count": 0}}, Skip("empty page")),
        (bluesky.account_deletion(1), [AccountDeletion("did:plc:quill1")]),
        (bluesky.event(1, 0, "account", {"status": "deactivated"}), Skip("account status")),
        (bluesky.commit("create", "made.up", 1, 1, 0, text=7), Skip("other record")),
        ({"$type": "error", "error": "ConsumerTooSlow"}, Skip("error notice")),
        ({"$type": "message", "payload": {"$type": "a#info", "name": "b"}}, Skip("stream notice")),
        (mastodon.post(1, visibility="direct"), Skip("private post")),
        (mastodon.wrap("delete", 17), [Deletion("mastodon:quill.example/17")]),
    ],
)
def test_what_a_notice_means(message, expected):
    assert read(message) == expected


@pytest.mark.parametrize(
    ("message", "reason"),
    [
        (x.post(1, id=5.52783e17), "lost digits"),
        ({"data": {"id": "7", "username": "quill1"}}, "no text"),
        (bluesky.post(1, reply={"root": {"uri": "55"}, "parent": {"uri": "55"}}), "at://"),
        (bluesky.account_deletion(1) | {"did": "9001"}, "DID"),
        (bluesky.commit("create", "feed.post", 1, 1, 0), "wrong shape"),
        (mastodon.wrap("delete", None), "no id"),
        (mastodon.wrap("update", "{cut"), "not JSON"),
        (Tweets().post(1) | {"text": "&#" + "1" * 5000}, "cannot be read"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_message_is_refused_with_its_cause(message, reason):
    with pytest.raises(Unreadable, match=reason):
        read(message)


def test_bluesky_restores_a_shortened_link():
    def facet(start, end):
        link = {"$type": "app.bsky.richtext.facet#link", "uri": "https://dam.example/a/b"}
        return {"index": {"byteStart": start, "byteEnd": end}, "features": [link]}

    message = bluesky.post(1, "Über dam.example/... here", facets=[facet(6, 21), facet(22, 26)])
    assert read(message)[0].text == "Über https://dam.example/a/b here"


@pytest.mark.parametrize("followers", range(8))
def test_bluesky_keeps_the_version_that_has_a_profile(followers):
    bare = bluesky.post(1)
    known = bare | {"profile": {"handle": "quill.example", "followersCount": followers}}
    (window,) = windows(known, bare).values()
    assert (window.source.author.followers, window.source.created_at) == (followers, at(0))


def test_mastodon_reads_html_and_content_warnings():
    link = '<a href="https://dam.example/a"><span>https://</span><span>dam.example/a</span></a>'
    post = read(mastodon.post(1, spoiler_text="Flood", content=f"<p>A<br />B</p><p>{link}</p>"))[0]
    assert post.text == "Flood\nA\nB\nhttps://dam.example/a"
    assert (post.author.handle, post.url) == ("quill1@varrow.example", f"{mastodon.author_id(1)}/1")


def test_mastodon_servers_share_posts_but_not_ids():
    other = platforms.Mastodon("oskmere.example")
    namesake = other.post(1, "Another post", uri="https://oskmere.example/statuses/1")
    assert (
        len(windows(mastodon.post(1), namesake, other.reply(2, 1, 1))[mastodon.id(1)].replies) == 0
    )
    assert windows(mastodon.post(1), namesake, other.deletion(1)).keys() == {mastodon.id(1)}
    copy = other.post(1, id="44")
    reply = other.post(2, "Source?", in_reply_to_id="44")
    (window,) = windows(mastodon.post(1), copy, reply, mastodon.reply(3, 1, 1)).values()
    assert len(window.replies) == 2
