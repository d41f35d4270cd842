"""The papers' presets from the command line."""

import json
import subprocess
import sys

from models import file
from tests.harness import run, write_lines
from tests.papers import options, trained
from tests.threads import threads

WITHOUT_TENSORFLOW = """
import sys
sys.modules["tensorflow"] = None
from rumorwatch.cli import main
main()
"""


def dump(folder):
    messages = []
    for window, rumor in zip(*threads(40)[:2], strict=True):
        author = {
            "followers": window.source.author.followers,
            "mutual_followers": 1,
            "location": "",
        }
        fields = {f"author_{name}": value for name, value in author.items()}
        messages.append(
            {"id": window.id, "text": window.source.text, "label": int(rumor), **fields}
        )
        messages += [{"id": r.id, "text": r.text, "parent_id": window.id} for r in window.replies]
    return write_lines(folder / "posts.jsonl", messages)


def test_train_takes_a_lexicon(tmp_path):
    out, lexicon = tmp_path / "stack.model", options().lexicon
    run("train", dump(tmp_path), "--preset", "weibo-stack", "--lexicon", lexicon, "--out", out)
    assert file.load(out).members["svm"].lexicon.polarities["fire"] == -1


def test_evaluate_takes_a_classifier(tmp_path):
    command = "evaluate", dump(tmp_path), "--preset", "thirteen-features", "--json"
    knn, bayes = (json.loads(run(*command, "--classifier", name)) for name in ("knn", "bayes"))
    assert knn["measured"] == "Preset thirteen-features"
    assert knn != bayes


def test_without_tensorflow_loading_a_network_says_how_to_install_it(tmp_path):
    file.save(trained("attention-lstm"), tmp_path / "paper.model")
    arguments = "score", dump(tmp_path), "--model", "paper.model", "--out", "verdicts.csv"
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_TENSORFLOW, *arguments],
        capture_output=True,
        text=True,
        cwd=tmp_path,
    )
    [line] = done.stderr.splitlines()
    assert done.returncode == 1
    assert "needs tensorflow" in line and "pip install -e '.[papers]'" in line
