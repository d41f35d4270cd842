"""The papers' models behind a real worker."""

import json

from models import file
from tests import fiction
from tests.harness import assert_agree, scored, write_lines
from tests.papers import trained


def served(stream, preset, dump, folder):
    model = folder / "paper.model"
    file.save(trained(preset), model)
    stream.run("models", "add", model, "--promote")
    stream.start_worker()
    stream.run("replay", dump)
    stream.drain()
    assert_agree(stream.rows(), scored(dump, folder, "--model", model))
    return stream.rows().values()


def test_a_worker_serves_the_feature_ensemble_as_score_does(stream, tmp_path):
    dump = write_lines(tmp_path / "event.jsonl", fiction.event())
    verdicts = served(stream, "feature-ensemble", dump, tmp_path)
    assert {tuple(sorted(verdict.scores)) for verdict in verdicts} == {
        ("ensemble", "metadata", "reactions", "text")
    }
    assert len({verdict.probability for verdict in verdicts}) > 10


def test_a_weibo_dump_replays_through_the_stream(stream, tmp_path):
    (tmp_path / "dump" / "Weibo").mkdir(parents=True)
    for id_, rumor, text in ("100", 1, "听说青岚水库决堤了"), ("200", 0, "图书馆周末照常开放"):
        cascade = [{"id": id_, "mid": f"9{id_}", "text": text, "t": 1.4e9, "followers_count": 5}]
        cascade += [
            {"id": f"{id_}{n}", "parent": f"9{id_}", "text": "真的吗", "t": 1.4e9 + n}
            for n in range(1, 24 if rumor else 3)
        ]
        (tmp_path / "dump" / "Weibo" / f"{id_}.json").write_text(json.dumps(cascade))
    verdicts = served(stream, "weibo", tmp_path / "dump", tmp_path)
    assert {v.conversation_id: v.replies for v in verdicts} == {"100": 20, "200": 2}
