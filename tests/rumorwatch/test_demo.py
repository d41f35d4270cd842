"""The demo as a newcomer runs it, with a real broker."""

import os
import signal
import subprocess

import psutil

from tests.harness import PROGRAM


def test_the_demo_plays_through_kafka_and_ctrl_c_leaves_nothing_behind(tmp_path):
    demo = subprocess.Popen(
        [*PROGRAM, "demo", "--kafka", "local", "--speed", "3000", "--wait"],
        env=os.environ | {"TMPDIR": str(tmp_path), "CI": ""},  # libraries behave better in CI
        cwd=tmp_path,
        stdout=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )
    try:
        shown = ""
        while "psql" not in shown:
            line = demo.stdout.readline()
            assert line, shown
            shown += line
        children = psutil.Process(demo.pid).children(recursive=True)
        os.killpg(demo.pid, signal.SIGINT)  # as a terminal sends it
        assert demo.wait(120) == 0
    finally:
        demo.kill()
    assert "23 verdicts are in the table rumorwatch.verdicts and on the topic" in shown
    assert len(children) > 5
    assert psutil.wait_procs(children, 30)[1] == []
    assert list(tmp_path.iterdir()) == []
