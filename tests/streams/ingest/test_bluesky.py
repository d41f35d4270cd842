import pytest

from posts.decode import decode
from posts.errors import Outage, RumorwatchError
from posts.post import Repost
from streams.ingest import relay
from streams.ingest.bluesky import V1, V2, Bluesky
from streams.ingest.watch import Watch
from streams.ingest.web import address
from tests import platforms
from tests.streams.ingest.servers import Jetstream

v1, v2 = platforms.Bluesky(), platforms.BlueskyV2()
BOTH = pytest.mark.parametrize(("path", "make"), [(V1, v1), (V2, v2)], ids=["v1", "v2"])


def running(rig, server, path=V2, watch=None, **options):
    connector = Bluesky(address(server.url + path), address(server.url), rig.clock)
    return rig.running(connector, watch or Watch(["Varrow dam"]), **options)


def followers(rig):
    return [window.source.author.followers for window in rig.windows().values()]


@BOTH
def test_drops_stalls_and_limits_cost_no_post(rig, path, make):
    server = rig.host(Jetstream, [(7, "drop"), 429, (7, "stall"), 503, *[(7, "drop")] * 3])
    # They are so close in time that an overlap on every attempt would never get past them.
    rig.publish(server, *(make.post(number, minute=number / 600) for number in range(60)))
    with running(rig, server, path):
        rig.until(lambda: len(rig.windows()) == 60)
    assert not server.script
    assert 5 in rig.clock.sleeps
    assert max(rig.clock.sleeps) >= 60


@BOTH
def test_what_refers_to_a_match_passes_after_a_restart_and_nothing_else_does(rig, path, make):
    server = rig.host(Jetstream)
    sources = make.post(1), make.post(2), make.post(3, author=6), make.post(4, "Lunch", minute=1)
    rig.publish(server, *sources)
    with running(rig, server, path):
        rig.until(lambda: rig.relay.read >= 4)
    rig.publish(
        server,
        make.reply(11, 1, 1, minute=5),
        make.reply(12, 11, 1, minute=6),
        make.reply(13, 4, 4, "Lunch at the Varrow dam", minute=6),
        make.repost(14, 1, minute=7),
        make.repost(15, 4, minute=7),
        make.edit(1, "Never mind"),
        make.deletion(2),
        make.deletion(4),
        make.account_deletion(7),
        make.account_deletion(6),
    )
    with running(rig, server, path):
        rig.until(lambda: rig.replies() == {make.id(1): 2})
    assert "cursor" in server.asked(path)[-1]
    assert rig.windows()[make.id(1)].source.text == "Never mind"
    sent = {decode(payload)[0] for payload in rig.producer.confirmed}
    assert {it.post_id for it in sent if isinstance(it, Repost)} == {make.id(1)}
    assert not any(mark in repr(sent) for mark in ("Lunch", make.id(4), "quill7"))


def test_a_number_is_a_cursor_only_on_its_own_server_and_while_that_has_it(rig):
    first, second = rig.host(Jetstream), rig.host(Jetstream)
    rig.publish(first, *(v2.post(number, minute=number) for number in range(5)))
    with running(rig, first):
        rig.until(lambda: len(rig.windows()) == 5)
    rig.publish(second, v2.post(4, minute=4), v2.post(5, minute=5))
    with running(rig, second):
        rig.until(lambda: len(rig.windows()) == 6)
    second.floor = 3
    rig.publish(second, v2.post(6, minute=6))
    with running(rig, second):
        rig.until(lambda: len(rig.windows()) == 7)
    assert "2" in [query["cursor"] for query in second.asked(V2)]
    with running(rig, first, resume=False):
        asked = len(first.asked(V2))
        rig.until(lambda: rig.relay.read >= 5)
    assert any("cursor" not in query for query in first.asked(V2)[max(asked - 1, 1) :])


def test_authors_come_in_batches_and_no_post_waits_for_one(rig):
    server = rig.host(Jetstream)
    server.profiles_hang, rig.clock.silence = True, 600
    server.refusals["getProfiles"] = [500, 429]
    rig.publish(server, *(v2.post(number, author=number % 30) for number in range(60)))
    with running(rig, server):
        rig.until(lambda: followers(rig) == [None] * 60)
        server.profiles_hang = False
        rig.until(lambda: followers(rig) == [640] * 60)
        lookups, sent = len(server.asked("getProfiles")), len(rig.producer.confirmed)
        rig.publish(server, v2.post(60, author=3))
        rig.until(lambda: followers(rig) == [640] * 61)
    assert len(server.asked("getProfiles")) == lookups <= 5
    assert len(rig.producer.confirmed) == sent + 1


def test_a_lookup_that_keeps_failing_is_given_up(rig):
    server = rig.host(Jetstream)
    server.refusals["getProfiles"] = [500, 500, 500]
    rig.publish(server, v2.post(1))
    with running(rig, server):
        rig.until(lambda: not server.refusals["getProfiles"])
        rig.publish(server, v2.post(2, author=2))
        rig.until(lambda: followers(rig) == [None, 640])


def test_a_profile_with_a_bad_date_or_a_bad_character_costs_its_author_no_post(rig):
    server = rig.host(Jetstream)
    server.profile |= {"createdAt": "0000-01-01T00:00:00.000Z", "description": "Cut \ud83d"}
    rig.publish(server, v2.post(1))
    with running(rig, server):
        rig.until(lambda: followers(rig) == [640])
        rig.publish(server, v2.post(2))
        rig.until(lambda: followers(rig) == [640, 640])


def test_an_account_is_watched_by_its_handle(rig):
    server = rig.host(Jetstream)
    rig.publish(server, v2.post(1, author=1), v2.post(2, "Lunch", author=2))
    with running(rig, server, watch=Watch(accounts=["@Quill2.example"])):
        rig.until(rig.windows)
    assert rig.windows().keys() == {v2.id(2, author=2)}
    with (
        pytest.raises(RumorwatchError, match=r"no account nobody\.example"),
        running(rig, server, watch=Watch(accounts=["nobody.example"])),
    ):
        rig.until(lambda: False)


def test_while_kafka_is_down_reading_stops_and_the_cursor_stays(rig, monkeypatch):
    failures = []

    def flush():
        failures.append(rig.relay._queue.qsize())
        rig.producer._unconfirmed = []
        raise Outage("cannot use Kafka")

    monkeypatch.setattr(relay, "MAX_QUEUED", 20)
    server = rig.host(Jetstream)
    rig.publish(server, *(v2.post(number) for number in range(200)))
    with monkeypatch.context() as outage:
        outage.setattr(rig.producer, "flush", flush)
        with running(rig, server):
            rig.until(lambda: failures[-3:] == [20] * 3)
    assert (rig.cursor(), rig.windows()) == (None, {})
    with running(rig, server):
        rig.until(lambda: len(rig.windows()) == 200)


def test_an_outage_of_postgres_costs_no_post(rig, caplog):
    server = rig.host(Jetstream)
    with running(rig, server):
        rig.until(lambda: server.listeners)
        rig.stream.postgres.stop()
        try:
            rig.publish(server, v2.post(1), v2.reply(2, 1, 1))
            rig.until(lambda: "cannot use Postgres" in caplog.text)
        finally:
            rig.stream.postgres.start()
        rig.until(lambda: rig.replies() == {v2.id(1): 1})


def test_an_unreadable_event_goes_on_to_be_rejected_and_stops_nothing(rig):
    server = rig.host(Jetstream)
    bad = [v1.post(1, text=7), v1.post(2, "x" * 2_500_000), {"time_us": "soon"}]
    rig.publish(server, *bad, v1.post(3, "The Varrow dam \0 \ud83d"))
    rig.clock.silence = 600
    with running(rig, server, V1):
        rig.until(lambda: len(rig.producer.confirmed) == 5)
    assert decode(rig.producer.confirmed[-1])[0].author.followers == 640
