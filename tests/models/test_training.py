import numpy as np
import pytest
from msgspec.structs import replace

from models.scorer import score
from models.stacker import ALWAYS, Opinions, Stacker, sigmoid
from models.training import train
from posts.errors import RumorwatchError
from posts.post import Post
from posts.window import Window
from tests.threads import threads


def test_the_same_data_and_seed_give_the_same_model():
    windows, labels, events = threads()
    first, second = (train(windows, labels, events=events, preset="light") for _ in range(2))
    assert first.version == second.version
    assert first.trained_on([windows[3].id, "unseen"]).tolist() == [True, False]
    assert "90 conversations" in first.card.data


@pytest.mark.parametrize("labels", [[], [True] * 30, [True] * 4 + [False] * 26])
def test_too_few_of_a_class_is_refused(labels):
    with pytest.raises(RumorwatchError, match="at least 5 labelled posts of each class"):
        train(threads(len(labels))[0], labels, preset="light")


def test_an_unknown_preset_lists_the_known_ones():
    with pytest.raises(RumorwatchError, match=r"default, .*light"):
        train(*threads()[:2], preset="heavy")


@pytest.mark.parametrize("preset", ["default", "light"])
@pytest.mark.parametrize("text", ["", "the same words", "word{}"])
def test_the_least_data_trains(preset, text):
    windows = [Window(Post(str(number), text.format(number))) for number in range(10)]
    model = train(windows, [True, False] * 5, events=list("ababababab"), preset=preset)
    assert all(0 < verdict.probability < 1 for verdict in score(threads(4)[0], model))


def test_labels_that_say_nothing_teach_no_confidence():
    windows, _, _ = threads(300)
    labels = (np.random.default_rng(0).random(300) < 0.5).tolist()
    model = train(windows, labels, preset="light")
    assert np.std([v.probability for v in score(threads(60, seed=1)[0], model)]) < 0.12


def test_a_model_covers_the_language_that_it_was_trained_on():
    texts = ["据说大坝已经倒塌了", "今天图书馆正常开放"]
    windows = [Window(Post(str(number), texts[number % 2])) for number in range(40)]
    model = train(windows, [True, False] * 20, preset="light")
    tests = [replace(windows[0].source, text="听说大坝倒塌"), threads(1)[0][0].source]
    assert [v.label for v in score(list(map(Window, tests)), model)] == ["rumor", "unscored"]


def opinions_and_labels(count):
    random = np.random.default_rng(0)
    truth = random.normal(0, 2, count)
    said = {"loud": 4 * truth, "noise": random.normal(size=count)}
    return Opinions(said, {ALWAYS: np.ones(count)}), random.random(count) < sigmoid(truth)


def test_the_stacker_calibrates_a_loud_member_and_ignores_noise():
    stacker = Stacker.fit(*opinions_and_labels(20_000))
    assert stacker.usual == pytest.approx({"loud": 0.25, "noise": 0}, abs=0.05)


def test_the_stacker_is_shrunk_toward_its_prior():
    old = Stacker({"loud": {ALWAYS: 0.7}}, {"loud": 0.7})
    stacker = Stacker.fit(*opinions_and_labels(20), prior=old, shrinkage=1e4)
    assert stacker.usual == pytest.approx({"loud": 0.7, "noise": 0}, abs=0.01)
