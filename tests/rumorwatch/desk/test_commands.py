"""The desk as `desk` and `demo` serve it."""

import re
import subprocess

import httpx

from tests.fiction import post
from tests.harness import PROGRAM

ADDRESS = r"desk is at (http://127\.0\.0\.1:\d+)"


def test_a_label_goes_through_kafka_under_the_reviewers_name(stream):
    stream.send(post("s"), post("t"))
    stream.start_worker()
    desk = stream.start([*PROGRAM, "desk", "--port", "0", "--labeler", "reviewer-1"])
    stream.until(lambda: re.search(ADDRESS, stream.log.read_text()) and len(stream.rows()) == 2)
    address = re.search(ADDRESS, stream.log.read_text())[1]
    with httpx.Client(
        base_url=address, headers={"Origin": address}, timeout=None, trust_env=False
    ) as client:
        choices = [{"conversation_id": "s", "label": "non-rumor"}]
        sent = {"ids": ["s"], "at": client.post("/labels", json={"choices": choices}).json()["at"]}
        stream.until(lambda: client.post("/labels/effect", json=sent).json()["settled"])
        assert "moved 1 other verdict" in client.post("/labels/effect", json=sent).json()["html"]
    (record,) = stream.read(stream.cluster.labels)
    assert b'"labeler":"reviewer-1"' in record.value
    stream.stop(desk)


def test_off_a_terminal_the_demo_names_the_desk_and_ends_by_itself():
    demo = [*PROGRAM, "demo", "--speed", "1000000"]
    printed = subprocess.run(demo, capture_output=True, text=True, check=True, timeout=600).stdout
    assert re.search(ADDRESS, printed)
    assert "FROM rumorwatch.verdicts" in printed
    first_label = printed.split("A label goes in")[1]
    assert len(re.findall(r"→.* label ", first_label)) >= 2  # its own verdict, and another
