"""What every preset, and the shipped model, must do."""

from datetime import timedelta
from math import isfinite, log

import numpy as np
import pytest
from msgspec import json
from msgspec.structs import replace

from featurizers import encoder
from featurizers.memo import Memo
from models import file
from models.preset import Preset, preset_named, preset_names
from models.reasons import explain
from models.scorer import score
from posts.post import Author, Post
from posts.window import Window
from tests.fiction import START
from tests.papers import trained
from tests.threads import threads

OURS = [name for name in preset_names() if isinstance(preset_named(name), Preset)]
CLAIM = "Reports that the Varrow dam has been evacuated"
ODD_POSTS = {
    "empty": Post("1", ""),
    "blank": Post("1", " \n\t"),
    "only a link": Post("1", "https://example.org/a"),
    "only emoji": Post("1", "🔥🔥🔥"),
    "a megabyte": Post("1", "the dam is on fire " * 55_000),
    "one long word": Post("1", "a" * 10**6),
    "only mentions": Post("1", "@a " * 300_000),
    "broken unicode": Post("1", "the dam \ud83d is \x00 on fire &#xD800; &#99999999999;"),
    "empty author": Post("1", CLAIM, author=Author()),
    "partial author": Post("1", CLAIM, author=Author(followers=3, created_at=START)),
    "huge counts": Post("1", CLAIM, author=Author(followers=10**400, following=-1, posts=2**63)),
    "young account": Post(
        "1", CLAIM, created_at=START, author=Author(posts=5, created_at=START + timedelta(days=9))
    ),
}


@pytest.fixture(scope="module", params=[*preset_names(), "shipped"])
def model(request):
    if request.param == "shipped":
        return file.load()
    return trained(request.param)


@pytest.fixture(scope="module", params=[*OURS, "shipped"])
def own_model(request):
    """A paper's model has its own members, and reads lengths that ours avoid."""
    return file.load() if request.param == "shipped" else trained(request.param)


def probabilities(windows, model):
    return np.array([verdict.probability for verdict in score(windows, model)])


def reloaded(model):
    return file.from_bytes(file.to_bytes(model))


def test_it_ranks_unseen_rumors_above_the_rest(model):
    windows, labels, _ = threads(40, seed=1)
    scores, labels = probabilities(windows, model), np.array(labels)
    assert (scores[labels][:, None] > scores[~labels]).mean() > 0.9


def test_saving_and_loading_changes_nothing(model):
    windows, _, _ = threads(20, seed=1)
    assert reloaded(model).version == model.version
    assert (probabilities(windows, reloaded(model)) == probabilities(windows, model)).all()


def test_a_window_scores_the_same_alone_as_in_a_batch(model, monkeypatch):
    windows = threads(20, seed=2)[0]
    windows += [Window(Post(f"b{n}", f"A boat with {n} people left Oskmere")) for n in range(12)]
    results = []
    for batches in ([windows], [[window] for window in windows]):
        monkeypatch.setattr(encoder, "_vectors", Memo(100))
        fresh = reloaded(model)
        results.append(np.concatenate([probabilities(batch, fresh) for batch in batches]))
    assert results[0] == pytest.approx(results[1], abs=5e-6)


def test_no_windows_give_no_verdicts(model):
    assert score([], model) == []


def test_a_source_with_no_author_and_no_replies_is_scored(model):
    [verdict] = score([Window(Post("1", CLAIM))], model)
    assert 0 < verdict.probability < 1


def test_members_abstain_on_what_is_missing(own_model):
    [verdict] = score([Window(Post("1", CLAIM))], own_model)
    assert verdict.scores["author"] is verdict.scores["replies"] is None
    assert verdict.shares["author"] == verdict.shares["replies"] == 0
    assert 0 < verdict.probability < 1


@pytest.mark.parametrize("post", ODD_POSTS.values(), ids=ODD_POSTS)
def test_any_post_gets_a_verdict_and_reasons(model, post):
    window = Window(post, (replace(post, id="2"),))
    [verdict] = score([window], model)
    assert 0 <= verdict.probability <= 1
    assert all(type(share) is float and isfinite(share) for share in verdict.shares.values())
    reasons = explain(window, model)
    assert reasons.probability == verdict.probability
    assert all(isfinite(reason.effect) for reason in reasons.words + reasons.replies)


def test_shares_add_up_to_the_log_odds(model):
    for verdict in score(threads(20, seed=1)[0], model):
        odds = verdict.probability / (1 - verdict.probability)
        assert sum(verdict.shares.values()) == pytest.approx(log(odds), abs=0.01)
        assert json.encode(verdict)


def test_ids_handles_and_dates_do_not_move_the_score(own_model):
    source = threads(1)[0][0].source
    later = timedelta(days=4000)
    author = replace(source.author, id="z", handle="z", created_at=source.author.created_at + later)
    moved = replace(source, id="9", created_at=source.created_at + later, author=author)
    before, after = probabilities([Window(source), Window(moved)], own_model)
    assert before == after


def test_case_and_links_do_not_give_away_the_corpus(own_model):
    texts = f"{CLAIM} http://t.co/abc", f"{CLAIM.lower()} URL"
    live, published = probabilities([Window(Post("1", text)) for text in texts], own_model)
    assert live == published
