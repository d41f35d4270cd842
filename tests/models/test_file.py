import zlib

import numpy as np
import pytest
from msgspec.structs import replace

from featurizers.encoder import centred, encode
from featurizers.hashing import hashes
from models import file
from models.members import kinds
from models.training import train
from posts.errors import RumorwatchError
from posts.window import Window
from tests.threads import threads


@pytest.fixture(scope="module")
def data():
    return file.to_bytes(train(*threads()[:2], preset="light"))


def test_the_shipped_model_is_small_and_is_the_default_preset():
    assert file.SHIPPED.stat().st_size < 15_000_000
    assert file.load().card.preset == "default"


def test_a_saved_model_loads_and_leaves_no_other_file(data, tmp_path):
    model, path = file.from_bytes(data), tmp_path / "new" / "my.model"
    file.save(model, path)
    assert file.load(path).version == model.version
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: b"\x80\x04 a pickle",
        lambda data: data[: len(data) // 2],
        lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:],
        lambda data: b"rumorwatch model 1\n" + zlib.compress(b"\x80"),
    ],
)
def test_a_damaged_file_gets_one_line(data, damage, tmp_path):
    (path := tmp_path / "my.model").write_bytes(damage(data))
    with pytest.raises(RumorwatchError, match=r"^The model file \S*my.model is damaged.*$"):
        file.load(path)


def test_a_newer_format_or_member_asks_for_an_upgrade(data, monkeypatch):
    with pytest.raises(RumorwatchError, match="newer rumorwatch"):
        file.from_bytes(data.replace(b"model 1\n", b"model 2\n", 1))
    monkeypatch.delitem(kinds.KINDS, "author")
    with pytest.raises(RumorwatchError, match="newer rumorwatch"):
        file.from_bytes(data)


def test_a_wrong_path_is_named(data, tmp_path):
    with pytest.raises(RumorwatchError, match=r"nowhere\.model: No such file"):
        file.load(tmp_path / "nowhere.model")
    with pytest.raises(RumorwatchError, match="Cannot write"):
        file.save(file.from_bytes(data), tmp_path)


def test_the_file_holds_no_post():
    windows, labels, _ = threads()
    windows[0] = Window(replace(windows[0].source, text="Zebulon Quarrington hid the ledger"))
    model = train(windows, labels)

    body = zlib.decompress(file.to_bytes(model).partition(b"\n")[2]).lower()
    assert not any(secret in body for secret in (b"zebulon", b"evacuated", windows[0].id.encode()))
    assert not model.members["text"].linear.effects(hashes(["zebulon", "quarrington"])).any()
    story = model.members["story"]
    vectors = centred(encode([window.source.text for window in windows]), story.centre)
    assert (vectors @ centred(story.landmarks, np.zeros(1)).T).max() < 0.999
