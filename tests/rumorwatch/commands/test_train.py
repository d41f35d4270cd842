import csv

import pytest

from models import file
from posts.errors import RumorwatchError
from rumorwatch.commands.train import train
from tests.threads import threads

WINDOWS, LABELS, EVENTS = threads()
IDS = [window.id for window in WINDOWS]
CLASSES = ["rumor" if rumor else "non-rumor" for rumor in LABELS]
TEXTS = [window.source.text for window in WINDOWS]


def table(path, **columns):
    with path.open("w", newline="") as out:
        csv.writer(out).writerows([columns, *zip(*columns.values(), strict=True)])
    return path


@pytest.fixture
def dump(tmp_path):
    return table(tmp_path / "posts.csv", id=IDS, text=TEXTS, label=CLASSES, event=EVENTS)


def test_it_writes_a_model_and_names_it(dump, tmp_path, capsys):
    train([dump, dump], tmp_path / "m", preset="light")
    model = file.load(tmp_path / "m")
    assert model.version in capsys.readouterr().out
    assert model.card.data.startswith("90 conversations, 45 of them rumors")


def test_a_label_file_supplies_and_overrides_labels(dump, tmp_path):
    bare = table(tmp_path / "bare.csv", id=IDS, text=TEXTS)
    with pytest.raises(RumorwatchError, match="No post has a label"):
        train([bare], tmp_path / "m", preset="light")
    given = ["rumor"] * 14 + ["non-rumor"] * 6
    labels = table(tmp_path / "labels.csv", conversation_id=IDS[:20], label=given)
    for source, card in ((bare, "20 conversations, 14 of"), (dump, "90 conversations, 49 of")):
        train([source], tmp_path / "m", preset="light", labels=labels)
        assert file.load(tmp_path / "m").card.data.startswith(card)


def test_holding_out_an_event_drops_other_dumps_posts_about_it(dump, tmp_path):
    texts = ["Nobody is left in Varrow tonight", "A singer has quit her band"]
    other = table(tmp_path / "other.csv", id=["about", "not"], text=texts, label=["rumor"] * 2)
    train([dump, other], tmp_path / "m", preset="light", hold_out="varrow")
    seen = file.load(tmp_path / "m").trained_on([*IDS, "about", "not"]).tolist()
    assert seen == [event != "Varrow" for event in EVENTS] + [False, True]


def test_holding_out_an_event_drops_it_however_each_dump_spells_it(dump, tmp_path):
    other = table(tmp_path / "other.csv", id=["a"], text=["A band"], label=[1], event=["VARROW"])
    train([dump, other], tmp_path / "m", preset="light", hold_out="Varrow")
    assert not file.load(tmp_path / "m").trained_on(["a"]).any()


def test_unreadable_rows_are_reported(tmp_path, capsys):
    followers = ["1.2K"] * 3 + [5] * 87
    dump = table(tmp_path / "in.csv", id=IDS, text=TEXTS, label=CLASSES, author_followers=followers)
    train([dump], tmp_path / "m", preset="light")
    assert "Left out: 3 unreadable" in capsys.readouterr().err


def test_mistakes_are_named(dump, tmp_path):
    with pytest.raises(RumorwatchError, match="Try: Oskmere, Quillport, Varrow"):
        train([dump], tmp_path / "m", hold_out="Atlantis")
    one = table(tmp_path / "one.csv", text=["A dam burst"], label=[1], event=["Varrow"])
    with pytest.raises(RumorwatchError, match="holding it out leaves none"):
        train([one], tmp_path / "m", hold_out="Varrow")
    with pytest.raises(RumorwatchError, match="would be overwritten"):
        train([dump], dump)
    with pytest.raises(RumorwatchError, match="is a folder"):
        train([dump], tmp_path)
    with pytest.raises(RumorwatchError, match=r"posts\.csv is not a folder"):
        train([tmp_path / "not read yet.csv"], dump / "new" / "m")
