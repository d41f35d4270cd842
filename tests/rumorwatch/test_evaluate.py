import json

import pandas as pd
import pytest
from typer.testing import CliRunner

from models import file
from models.evaluation import metrics
from models.evaluation.overlap import merge
from posts.errors import RumorwatchError
from rumorwatch.cli import app
from tests.stories import story, story_model, write_table

LIGHT = ("--preset", "light")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(metrics, "RESAMPLES", 50)
    known = story("varrow", "quillport")
    write_table(known, tmp_path / "known.csv")
    write_table(story("varrow", "tarn"), tmp_path / "mixed.csv")
    write_table(story("tarn"), tmp_path / "one.csv")
    write_table(story("tarn", size=6), tmp_path / "few.csv")
    write_table(merge([story("varrow"), story("tarn", size=6)]), tmp_path / "uneven.csv")
    (tmp_path / "rounded.csv").write_text("text,label,author_followers\nA dam burst,rumor,1.2K\n")
    for column in ("label", "event", "created_at"):
        write_table(known, tmp_path / f"no-{column}.csv", without=[column])
    file.save(story_model(), tmp_path / "story.model")


def run(*arguments):
    result = CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def figures(*arguments):
    return json.loads(run(*arguments, "--json"))


def test_folds_report_their_figures_predictions_and_plots(tmp_path):
    report = figures("known.csv", *LIGHT, "--out", "report")
    assert min(report[name] for name in ("accuracy", "weighted_f1", "macro_f1", "rumor_f1")) > 0.9
    assert report["ece"] < 0.2
    assert list(report["events"]) == ["quillport", "varrow"]
    assert list(report["replies"]) == ["0", "1", "5", "20"]
    assert report["members"]["text"]["posts"] == report["chatter"]["posts"] == 120
    predictions = pd.read_csv("report/predictions.csv")
    assert (predictions["flagged"] == predictions["rumor"]).mean() == report["accuracy"]
    assert predictions.query("rumor")["flagged"].sum() == report["confusion"]["rumor"]["rumor"]
    assert json.loads((tmp_path / "report/figures.json").read_text()) == report
    assert {path.stem for path in tmp_path.glob("report/*.png")} == {
        "roc",
        "reliability",
        "replies",
    }


def test_a_preset_compared_with_itself_does_not_differ():
    arguments = ("known.csv", *LIGHT, "--protocol", "events", "--compare", "light")
    assert set(figures(*arguments)["compared"]["difference"].values()) == {0}
    assert "McNemar's test against light: p = 1." in run(*arguments)


@pytest.mark.parametrize(
    "arguments",
    [("mixed.csv", "--model", "story.model"), ("known.csv", *LIGHT, "--test", "mixed.csv")],
)
def test_posts_that_were_trained_on_are_never_counted(arguments):
    report = figures(*arguments)
    assert (report["posts"], report["left_out"], list(report["events"])) == (60, 60, ["tarn"])


def test_the_users_splits_are_followed(tmp_path):
    rows = [f"varrow-{n},{'test' if n < 7 else 'train'}" for n in range(60)]
    (tmp_path / "splits.csv").write_text("\n".join(["id,split", *rows]))
    assert figures("known.csv", *LIGHT, "--splits", "splits.csv", "--also", "one.csv")["posts"] == 7


def test_live_labels_help_where_the_model_is_wrong(tmp_path):
    contrary = story("oskmere", cues={True: ["thanks"], False: ["allegedly"]})
    live = (write_table(contrary, tmp_path / "new.csv"), "--model", "story.model")
    report = figures(*live, "--protocol", "live", "--label-share", 1, "--label-delay", "1m")
    assert report["macro_f1"] > report["without_labels"]["macro_f1"] + 0.4


def test_one_class_and_no_events_still_give_a_report(tmp_path):
    (tmp_path / "small.csv").write_text("text,label\nThe dam has allegedly burst,rumor\n")
    arguments = ("small.csv", "--model", "story.model", "--out", "report")
    assert figures(*arguments)["auc"] is None
    assert "1 posts" in run(*arguments)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("absent.csv", "absent.csv"),
        ("no-label.csv", "no-label.csv has no labelled post"),
        ("rounded.csv", "1 unreadable"),
        ("uneven.csv --preset light --protocol events", "With 'varrow' held out: Training needs"),
        ("few.csv", "5 folds need"),
        ("one.csv --protocol events", "the only one is 'tarn'"),
        ("no-event.csv --protocol events", "needs an `event`"),
        ("no-created_at.csv --protocol live", "has no `created_at`"),
        ("known.csv --model story.model", "trained on all 120"),
        ("known.csv --model known.csv", "not a rumorwatch model"),
        ("known.csv --test known.csv", "is in the training data"),
        ("known.csv --splits known.csv", "no `split` or `fold` column"),
        ("known.csv --compare huge", "No preset is named 'huge'"),
        ("known.csv --out known.csv", "Cannot make the folder"),
        ("known.csv --model story.model --also one.csv", "--model and --also"),
        ("known.csv --protocol events --group-duplicates", "cannot be used together"),
        ("known.csv --label-share 0.5", "need --protocol live"),
        ("known.csv --protocol live --label-share 10", "from 0 to 1"),
    ],
)
def test_bad_input_names_its_cause_in_one_line(arguments, cause):
    with pytest.raises(RumorwatchError, match=cause) as raised:
        run(*arguments.split())
    assert "\n" not in str(raised.value)
