import os
import subprocess

import psutil
import pytest
from typer.testing import CliRunner

from posts.errors import RumorwatchError
from rumorwatch.commands import ingest
from streams.ingest.bluesky import V2
from tests import platforms
from tests.harness import PROGRAM, eventually
from tests.streams.ingest import servers


@pytest.mark.parametrize(
    ("name", "kind", "make", "path"),
    [
        ("bluesky", servers.Jetstream, platforms.BlueskyV2(), V2),
        ("mastodon", servers.Mastodon, platforms.Mastodon(), "streaming"),
        ("x", servers.X, platforms.X(), "search/stream"),
    ],
    ids=["bluesky", "mastodon", "x"],
)
def test_it_sends_to_kafka_keeps_its_token_secret_and_stops_on_sigterm(rig, name, kind, make, path):
    stream, server = rig.stream, rig.host(kind, [(0, "drop")])
    text = f"The dam at {rig.feed}"
    options = ["--url", server.url, *["--profiles-url", server.url] * (name == "bluesky")]
    with subprocess.Popen(
        [*PROGRAM, "ingest", name, "--keyword", "dam", "--name", rig.feed, *options],
        env=os.environ | stream.env | {f"RUMORWATCH_{name.upper()}_TOKEN": servers.TOKEN},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:

        def until(condition):
            eventually(lambda: process.poll() is not None or condition())
            assert process.poll() is None, process.stdout.read()

        try:
            until(lambda: server.listeners and len(server.asked(path)) > 1 + 2 * (name == "x"))
            rig.publish(server, make.post(1, text))
            until(lambda: stream.sql("SELECT 1 FROM watched WHERE feed ^@ :feed", feed=rig.feed))
            listed = " ".join(psutil.Process(process.pid).cmdline())
        finally:
            process.terminate()
        output = process.communicate(timeout=60)[0]
    assert process.returncode == 0, output
    assert f"to {stream.cluster.posts}." in output
    assert servers.TOKEN not in output + listed
    assert any(text.encode() in record.value for record in stream.read(stream.cluster.posts))
    assert stream.sql("SELECT 1 FROM cursors WHERE feed ^@ :feed", feed=rig.feed)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x"], "say what to watch"),
        (["x", "--keyword", "dam"], "set RUMORWATCH_X_TOKEN"),
        (["mastodon", "--everything", "--timeline", "all"], "a timeline is"),
        (["mastodon", "--everything", "--name", "night desk"], "no spaces"),
        (["mastodon", "--account", "quill1"], "NAME@SERVER"),
    ],
)
def test_bad_input_is_refused_with_its_cause(rig, monkeypatch, arguments, cause):
    monkeypatch.delenv("RUMORWATCH_X_TOKEN", raising=False)
    monkeypatch.setenv("RUMORWATCH_MASTODON_TOKEN", servers.TOKEN)
    server = rig.host(servers.Mastodon)
    with pytest.raises(RumorwatchError, match=cause):
        CliRunner().invoke(
            ingest.app,
            [*arguments, "--url", server.url],
            env=rig.stream.env,
            catch_exceptions=False,
        )
    assert not server.requests
