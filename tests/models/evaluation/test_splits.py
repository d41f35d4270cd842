import pytest
from msgspec.structs import replace

from models.evaluation import overlap
from models.evaluation.overlap import duplicate_groups, merge
from models.evaluation.splits import across, by_events, by_file, by_folds
from posts.dumps import Corpus
from posts.errors import RumorwatchError
from posts.post import Post
from posts.window import Window
from tests.stories import story

CORPUS = story("varrow", "quillport", size=30)


def ids(corpus):
    return {window.id for window in corpus.windows}


def extra(**texts):
    return Corpus([Window(Post(*item)) for item in texts.items()], dict.fromkeys(texts, True))


def retweets(corpus):
    return extra(**{f"rt-{w.id}": f"RT @someone: {w.source.text} URL" for w in corpus.windows})


@pytest.mark.parametrize("pairs_at_once", [1, 10**6])
def test_near_duplicates_and_their_chains_share_a_group(monkeypatch, pairs_at_once):
    monkeypatch.setattr(overlap, "PAIRS_AT_ONCE", pairs_at_once)
    texts = ["a b c d", "c d e f", "w x y z", "B, C, D, E! https://t.example/1", "", ""]
    texts += ["瓦罗大坝今晚可能决堤", "瓦罗大坝今晚可能决堤吗"]
    groups = duplicate_groups(texts).tolist()
    assert [groups.index(group) for group in groups] == [0, 0, 2, 0, 4, 5, 6, 6]


def test_merging_keeps_the_first_of_an_id():
    first = CORPUS.windows[0]
    again = Corpus(
        [Window(replace(first.source, text="x"))], {first.id: not CORPUS.labels[first.id]}
    )
    merged = merge([CORPUS, again])
    assert (merged.windows, merged.labels) == (CORPUS.windows, CORPUS.labels)


def test_folds_are_stratified_and_test_each_post_once():
    folds = by_folds(CORPUS, Corpus())
    assert sorted(id_ for fold in folds for id_ in ids(fold.test)) == sorted(ids(CORPUS))
    assert all(ids(fold.train) == ids(CORPUS) - ids(fold.test) for fold in folds)
    rumors = [sum(fold.test.labels.values()) for fold in folds]
    assert max(rumors) - min(rumors) <= 1


def test_folds_can_keep_near_duplicates_together():
    for fold in by_folds(merge([CORPUS, retweets(CORPUS)]), Corpus(), together=True):
        assert all(
            (f"rt-{id_}" in ids(fold.test)) == (id_ in ids(fold.test)) for id_ in ids(CORPUS)
        )


def test_extra_data_never_brings_in_a_test_post_or_its_copy():
    for fold in by_folds(CORPUS, merge([CORPUS, retweets(CORPUS)])):
        kept = ids(CORPUS) - ids(fold.test)
        assert ids(fold.train) == kept | {f"rt-{id_}" for id_ in kept}


def test_extra_posts_about_a_held_out_event_are_removed():
    also = merge([extra(a="What a night in Varrow", b="Cats can see in the dark"), CORPUS])
    trained = {split.name: ids(split.train) for split in by_events(CORPUS, also)}
    assert trained["varrow"] == ids(story("quillport", size=30)) | {"b"}
    assert trained["quillport"] == ids(story("varrow", size=30)) | {"a", "b"}


def test_an_event_is_one_event_however_each_dump_spells_it():
    other = extra(a="Cats can see in the dark")
    other.events["a"] = "VARROW"
    merged = {split.name: ids(split.test) for split in by_events(merge([CORPUS, other]), Corpus())}
    assert list(merged) == ["quillport", "varrow"]
    assert "a" in merged["varrow"]
    assert ["a" in ids(split.train) for split in by_events(CORPUS, other)] == [True, False]


def test_a_second_data_set_loses_what_the_first_holds():
    [split] = across(CORPUS, Corpus(), merge([CORPUS, retweets(CORPUS), extra(new="A new post")]))
    assert ids(split.test) == {"new"}


def listed(tmp_path, text):
    path = tmp_path / "splits.csv"
    path.write_text(text)
    return [(ids(split.train), ids(split.test)) for split in by_file(CORPUS, Corpus(), path)]


def test_a_file_names_train_and_test_or_folds(tmp_path):
    one, two = {"varrow-1"}, {"varrow-2"}
    assert listed(tmp_path, "ID;Split\nvarrow-1;Train\nvarrow-2;TEST\nvarrow-3;val") == [(one, two)]
    folds = "id,fold\nvarrow-1,0\nvarrow-2,1\nvarrow-3,dev"
    assert listed(tmp_path, folds) == [(two, one), (one, two)]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("", "at least two folds"),
        ("varrow-1,train", "no post as test"),
        ("varrow-1,train\nvarrow-2,tset", "'tset' is none of"),
        ("varrow-1,train\nvarrow-1,test", "line 3: varrow-1 is in both"),
        ("".join(f"varrow-{n},1\n" for n in range(5)) + "varrow-9,l", "only one post is in"),
        ("varrow-1,", "line 2: it needs both"),
        ("nobody,test", "nobody is not a labelled conversation"),
        ("5.52783E+17,test", "lost digits"),
    ],
)
def test_a_bad_splits_file_is_refused(tmp_path, rows, cause):
    with pytest.raises(RumorwatchError, match=cause):
        listed(tmp_path, f"id,split\n{rows}\n")
