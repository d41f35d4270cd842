from datetime import timedelta

import pytest

from posts.errors import RumorwatchError
from streams.ingest.mastodon import Mastodon
from streams.ingest.watch import Watch
from streams.ingest.web import address
from tests import platforms
from tests.streams.ingest import servers

make = platforms.Mastodon()


def running(rig, server, timeline="public", token=servers.TOKEN, hours=0):
    connector = Mastodon(address(server.url), token, timeline, timedelta(hours=hours), rig.clock)
    return rig.running(connector, Watch(["dam"]))


def test_drops_stalls_limits_and_a_restart_cost_no_post(rig):
    server = rig.host(servers.Mastodon, [(3, "drop"), 429, (0, "stall"), 502, (0, "drop")])
    with running(rig, server):
        rig.until(lambda: server.listeners)
        server.refusals["timelines"] = [429, 500]
        rig.publish(server, *map(make.post, range(100)))
        rig.until(lambda: len(rig.windows()) == 100 and not server.script)
    rig.publish(server, *map(make.post, range(100, 200)))
    with running(rig, server):
        rig.until(lambda: len(rig.windows()) == 200)
    assert max(rig.clock.sleeps) >= 60


def test_replies_are_asked_for_and_edits_and_deletions_pass_after_a_restart(rig):
    server = rig.host(servers.Mastodon)
    rig.clock.silence = 600
    with running(rig, server, hours=1):
        rig.until(lambda: server.listeners)
        rig.publish(server, make.post(3, "Lunch"), make.post(1), make.post(2))
        rig.publish(server, make.reply(4, 1, 1))
        rig.until(lambda: rig.replies() == {make.id(1): 1, make.id(2): 0})
    rig.publish(server, make.reply(5, 4, 1), make.reply(6, 3, 3))
    server.listeners, server.refusals["context"] = [], [404]
    with running(rig, server, hours=1):
        rig.until(lambda: server.listeners)
        rig.publish(server, make.edit(1, "Never mind"), make.deletion(2), make.deletion(3))
        rig.until(lambda: rig.replies() == {make.id(1): 2})
    assert rig.windows()[make.id(1)].source.text == "Never mind"
    assert not any(make.local_id(3).encode() in payload for payload in rig.producer.confirmed)
    assert not server.asked(make.local_id(3))


def test_it_streams_a_hashtag_from_the_host_that_the_server_names(rig):
    server, streamer = rig.host(servers.Mastodon), rig.host(servers.Mastodon)
    server.streaming_url, rig.clock.silence = streamer.url, 600
    with running(rig, server, "#flood"):
        rig.until(lambda: streamer.listeners)
        rig.publish(streamer, make.post(1))
        rig.until(rig.windows)
    assert streamer.asked("streaming/hashtag")[0]["tag"] == "flood"
    assert server.asked("timelines/tag/flood")


def test_a_refused_token_ends_it_and_is_not_repeated(rig, caplog):
    server = rig.host(servers.Mastodon)
    with (
        pytest.raises(RumorwatchError, match="refused the token: HTTP 401") as refusal,
        running(rig, server, token="wrong-secret"),
    ):
        rig.until(lambda: False)
    assert "wrong-secret" not in str(refusal.value) + caplog.text


def test_half_a_surrogate_pair_in_a_gap_holds_up_no_post(rig):
    server = rig.host(servers.Mastodon)
    with running(rig, server):
        rig.until(lambda: server.listeners)
    rig.publish(server, make.post(1, "The dam \ud83d"), make.post(2))
    with running(rig, server):
        rig.until(lambda: len(rig.windows()) == 2)
    assert rig.windows()[make.id(1)].source.text == "The dam \ufffd"


def test_a_thread_that_the_server_cannot_give_holds_up_no_other(rig):
    server = rig.host(servers.Mastodon)
    server.refusals[f"{make.local_id(1)}/context"] = [500] * 10_000
    with running(rig, server, hours=1):
        rig.until(lambda: server.listeners)
        rig.publish(server, make.post(1))
        rig.until(lambda: server.asked("context"))
        rig.publish(server, make.post(2), make.reply(3, 2, 2))
        rig.until(lambda: rig.replies().get(make.id(2)))
