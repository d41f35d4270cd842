import json
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from posts import neutral
from posts.decode import decode
from posts.errors import Unreadable
from posts.post import Deletion, Event, Post, Repost, Skip

TWEET = {
    "id": 2**60 + 1,
    "text": "Tea &amp; biscuits at the &lt;shelter&gt;",
    "created_at": "Sun May 04 09:00:07 +0000 2031",
    "in_reply_to_status_id": 2**60 - 1,
    "lang": "en",
    "entities": {"media": [{}]},
    "user": {"id": 7, "screen_name": "varrow_cafe", "followers_count": 0, "friends_count": None},
}


def read(fields):
    decoded = decode(json.dumps(fields).encode())
    return decoded if isinstance(decoded, Skip) else decoded[0]


def test_a_tweet():
    post = read(TWEET)
    assert (post.id, post.parent_id) == ("1152921504606846977", "1152921504606846975")
    assert post.text == "Tea & biscuits at the <shelter>"
    assert post.created_at == datetime(2031, 5, 4, 9, 0, 7, tzinfo=UTC)
    assert (post.author.followers, post.author.following, post.has_media) == (0, None, True)


@pytest.mark.parametrize(
    "long", [{"full_text": "all of it"}, {"extended_tweet": {"full_text": "all of it"}}]
)
def test_long_text_is_preferred(long):
    assert read(TWEET | long).text == "all of it"


def test_the_id_as_text_outranks_one_that_javascript_rounded():
    assert read(TWEET | {"id": 1.15e18, "id_str": "1152921504606846977"}).id == str(2**60 + 1)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (TWEET | {"retweeted_status": TWEET | {"id": 5}}, Repost(str(2**60 + 1), "5")),
        ({"limit": {"track": 12}}, Skip("limit notice")),
        ({"delete": {"status": {"id": 5, "id_str": "5", "user_id": 7}}}, Deletion("5")),
        ({"id": 5, "deleted": True}, Deletion("5")),
        ({"id": 5, "text": ""}, Post("5", "")),
        ({"id": 5, "text": "", "id_str": "5", "user": None}, Post("5", "", platform="twitter")),
        ({"id": "5", "text": "hi", "user": "a column of the user's own"}, Post("5", "hi")),
        ({"id": "5", "text": "a\0b \ud83d 😀 \\u0000"}, Post("5", "a\ufffdb \ufffd 😀 \\u0000")),
        ({"id": "5", "text": "[" * 500}, Post("5", "[" * 500)),
    ],
)
def test_what_a_message_means(fields, expected):
    assert read(fields) == expected


@pytest.mark.parametrize(
    "time", ["2031-05-04T11:00:00+02:00", "2031-05-04 09:00", 1935651600, 1935651600000]
)
def test_times_are_read_into_utc(time):
    created_at = read({"id": 1, "text": "", "created_at": time}).created_at
    assert created_at.isoformat() == "2031-05-04T09:00:00+00:00"


@pytest.mark.parametrize(
    ("payload", "reason"),
    [
        (None, "empty"),
        (b"", "empty"),
        (b"[1]", "Expected `object`"),
        (b'{"id": 1, "text": "cut', "not JSON"),
        (b'{"id": 1, "text": "\xff"}', "UTF-8"),
        (b'{"id": 1}', "no text"),
        (b'{"text": "hi"}', "no id"),
        (b'{"id": 5.52783e17, "text": ""}', "lost digits"),
        (b'{"id": "5.52783E+17", "text": ""}', "lost digits"),
        (b'{"id": "%b", "text": ""}' % (b"x" * 401), "longer than 400"),
        (b'{"id": 1, "text": "", "created_at": "01/02/2031"}', "ISO 8601"),
        (b'{"id": 1, "text": "", "created_at": "0001-01-01T00:00+09:00"}', "ISO 8601"),
        (b'{"id": 1, "text": "", "x": %b}' % (b"[" * 5000 + b"]" * 5000), "nested"),
        (b'{"id": 1, "text": "%b"}' % (b"x" * 10**6), "larger than"),
        (b'{"weather": "fine"}', "no known format"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_message_is_refused_with_its_cause(payload, reason):
    with pytest.raises(Unreadable, match=reason):
        decode(payload)


_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("id"), inner),
    max_leaves=3,
)


@settings(max_examples=500)
@given(
    st.sampled_from([TWEET, {"id": 1, "text": "hi"}]),
    st.sampled_from([*TWEET, *neutral.Message.__struct_fields__, "delete", "extended_tweet"]),
    _values,
)
def test_any_value_in_any_field_is_read_or_refused(fields, name, value):
    with suppress(Unreadable):
        assert isinstance(read(fields | {name: value}), Event | Skip)


def test_the_published_schema_names_the_fields_that_are_read():
    schema = json.loads(Path(neutral.__file__).with_name("schema.json").read_text())
    assert set(schema["properties"]) == set(neutral.Message.__struct_fields__)
