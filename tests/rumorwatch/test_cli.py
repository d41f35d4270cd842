"""The program as a whole: what it says when it cannot go on."""

import socket
import subprocess
import sys

import pytest

from tests.fiction import event, post
from tests.harness import PROGRAM, scored, write_lines


@pytest.fixture
def closed_port():
    with socket.socket() as ours:  # bound, so that nobody else can answer there
        ours.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{ours.getsockname()[1]}"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("score nowhere.jsonl --out v.csv", "nowhere.jsonl"),
        ("score in.jsonl --out v.xlsx", "end it in .jsonl, .csv, .parquet"),
        ("score in.jsonl --out v.csv --model in.jsonl", "damaged"),
        ("status", "set RUMORWATCH_DATABASE_URL"),
        ("status --database-url postgresql://me:hunter2@{closed}/db", "cannot use Postgres"),
        ("status --database-url postgresql://me:x@hunter2@{closed}/db", "percent-encoded"),
        ("status --database-url {postgres} --schema empty", "run `rumorwatch migrate`"),
        ("replay in.jsonl --kafka {closed}", "cannot use Kafka"),
        ("replay in.jsonl --kafka {kafka} --topic-prefix none", "no topic none.posts"),
        ("label 5.52783E+17 rumor --kafka {kafka}", "lost digits"),
        ("label 1 true --kafka {kafka}", "ambiguous"),
    ],
)
def test_a_failure_is_one_line_that_names_its_cause(
    tmp_path, postgres, kafka, closed_port, command, cause
):
    write_lines(tmp_path / "in.jsonl", [post("s")])
    words = command.format(closed=closed_port, postgres=postgres.url, kafka=kafka.address).split()
    failed = subprocess.run(
        [*PROGRAM, *words], cwd=tmp_path, env={}, capture_output=True, text=True
    )
    assert (failed.returncode, failed.stderr.count("\n")) == (1, 1), failed.stderr
    assert cause in failed.stderr
    assert "hunter2" not in failed.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.jsonl"]


def test_help_loads_no_heavy_library():
    probe = "import sys, rumorwatch.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", probe], text=True).split()
    assert not {"numpy", "sqlalchemy", "kafka", "faust"} & set(loaded)


def test_score_can_read_fewer_replies(tmp_path):
    dump = write_lines(tmp_path / "in.jsonl", event(10))
    full, cut = scored(dump, tmp_path), scored(dump, tmp_path, "--replies", 1)
    assert [v.replies for v in cut.values()] == [min(v.replies, 1) for v in full.values()]


def test_both_germanwings_archives_give_the_verdicts_of_that_events_folder(shared_data, tmp_path):
    event = "all-rnr-annotated-threads/germanwings-crash-all-rnr-threads"
    subprocess.run(["tar", "xf", shared_data / "pheme.tar.xz", event], cwd=tmp_path, check=True)
    dumps = tmp_path / event, *shared_data.glob("pheme-*-germanwings.tar.bz2")
    folder, *archives = (
        {id_: (v.probability, v.replies) for id_, v in scored(dump, tmp_path).items()}
        for dump in dumps
    )
    assert len(folder) == 469
    assert archives == [folder, folder]
