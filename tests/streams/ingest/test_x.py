from datetime import timedelta

import pytest

from posts.decode import decode
from posts.errors import RumorwatchError
from posts.post import Repost
from streams.ingest import x_rules
from streams.ingest.watch import Watch
from streams.ingest.web import address
from streams.ingest.x import X
from tests import platforms
from tests.streams.ingest import servers

make = platforms.X()


def running(rig, server, watch=None, hours=0, compliance=False):
    follow = timedelta(hours=hours)
    connector = X(address(server.url), servers.TOKEN, follow, compliance, rig.clock)
    return rig.running(connector, watch or Watch(["dam"]))


def reposts(rig):
    events = {decode(payload)[0] for payload in list(rig.producer.confirmed)}
    return sum(isinstance(event, Repost) for event in events)


def test_drops_stalls_limits_and_a_restart_cost_no_post(rig):
    server = rig.host(servers.X, [(3, "drop"), 429, (0, "stall"), 503, (0, "drop")])
    server.refusals["recent"] = [429, 500]
    with running(rig, server):
        rig.until(lambda: server.listeners)
        rig.publish(server, *map(make.post, range(30)))
        rig.until(lambda: len(rig.windows()) == 30 and not server.script)
    rig.publish(server, *map(make.post, range(30, 60)), make.repost(60, 30))
    # It is stopped again with its gap still open.
    server.refusals["recent"] = [503] * 1_000
    with running(rig, server):
        rig.until(lambda: len(server.refusals["recent"]) < 1_000)
        rig.publish(server, make.post(61))
        rig.until(lambda: rig.relay.read or len(server.refusals["recent"]) < 995)
    server.refusals.clear()
    with running(rig, server):
        rig.until(lambda: len(rig.windows()) == 61 and reposts(rig) == 1)
    assert {window.source.author.followers for window in rig.windows().values()} == {640}
    assert max(rig.clock.sleeps) >= 60


def test_replies_are_searched_for_and_deletions_pass_after_a_restart(rig):
    server = rig.host(servers.X)
    rig.clock.silence = 600
    with running(rig, server, hours=1):
        rig.until(lambda: server.listeners)
        rig.publish(server, make.post(1), make.post(2), make.post(3, author=6), make.reply(4, 1, 1))
        rig.until(lambda: rig.replies().get(make.id(1)))
        rig.publish(server, make.edit(1, "The dam is fine"), make.reply(5, 501, 501))
    with running(rig, server, hours=1, compliance=True):
        rig.publish(server, make.deletion(99), make.deletion(2), make.account_deletion(6))
        rig.until(lambda: rig.replies() == {make.id(1): 2})
    assert rig.windows()[make.id(1)].source.text == "The dam is fine"
    assert not any(make.id(99).encode() in payload for payload in rig.producer.confirmed)


def test_it_changes_only_its_own_rules(rig):
    server = rig.host(servers.X)
    server.rules = [{"id": "theirs", "value": "ferry", "tag": "sports desk"}]
    for keyword in ("dam", "clinic"):
        server.listeners = []
        with running(rig, server, Watch([keyword])):
            rig.until(lambda: server.listeners)
    assert [rule["value"] for rule in server.rules] == ["ferry", '("clinic") -is:reply']
    with (
        pytest.raises(RumorwatchError, match="X refused the watch"),
        running(rig, server, Watch(["dam"], languages=["xx"])),
    ):
        rig.until(lambda: False)


def test_a_watch_as_queries():
    watch = Watch(['say "dam" OR', "#flood"], ["@Quill1"], ["en,de"])
    assert x_rules.queries(watch) == [
        r'("say \"dam\" OR" OR #flood OR from:quill1 OR retweets_of:quill1)'
        " (lang:en OR lang:de) -is:reply"
    ]
    long = x_rules.queries(Watch([f"word{number}" for number in range(200)]))
    assert max(len(query + x_rules.NO_REPOSTS) for query in long) <= x_rules.MAX_QUERY
    assert "".join(long).count("word") == 200
