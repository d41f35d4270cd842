import json
from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from posts.errors import Unreadable
from posts.label import Label, settle
from posts.label_message import decode_label
from tests.fiction import START


def said(labeler, label, minute=0):
    return Label("c", label, labeler, START + timedelta(minutes=minute))


@pytest.mark.parametrize(
    ("labels", "ruling"),
    [
        ([said("a", "rumor"), said("a", "non-rumor", 1)], "non-rumor"),
        ([said("a", "rumor"), said("a", None, 1)], None),
        ([said("a", "rumor"), said("b", "non-rumor", 1)], None),
        ([said("a", "rumor"), said("b", "rumor"), said("c", "non-rumor", 1)], "rumor"),
        ([said("a", "rumor"), said("a", "rumor", 1), said("b", "non-rumor")], None),
    ],
    ids=["corrected", "withdrawn", "tied", "outvoted", "one vote each"],
)
def test_the_majority_of_latest_labels_rules(labels, ruling):
    assert {id_: it.label for id_, it in settle(labels).items()}.get("c") == ruling


_labels = st.builds(
    said, st.sampled_from("ab"), st.sampled_from(["rumor", "non-rumor", None]), st.integers(0, 2)
)


@given(st.lists(_labels, max_size=6), st.data())
def test_the_ruling_does_not_depend_on_order_or_duplication(labels, data):
    assert settle(data.draw(st.permutations(labels * 2))) == settle(labels)


def sent(**fields):
    return decode_label(json.dumps({"conversation_id": 2**60 + 1} | fields).encode(), START)


@pytest.mark.parametrize(
    ("spelling", "label"),
    [("Rumour", "rumor"), (0, "non-rumor"), (None, None), ("withdrawn", None)],
)
def test_a_label_message(spelling, label):
    assert sent(label=spelling) == Label(str(2**60 + 1), label, "anonymous", START)


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({}, "missing required field `label`"),
        ({"label": ""}, "blank"),
        ({"label": True}, "ambiguous"),
        ({"label": "rumor", "labelled_at": "2099-01-01"}, "future"),
    ],
)
def test_a_bad_label_message_names_its_cause(fields, reason):
    with pytest.raises(Unreadable, match=reason):
        sent(**fields)
