import pytest

from posts.errors import RumorwatchError
from streams.ingest.backoff import Backoff, Trouble
from streams.ingest.clock import Clock
from streams.ingest.web import Web, address


class Stopped(Clock):
    def now(self):
        return 1_900_000_000.0


@pytest.mark.parametrize(
    ("kind", "first", "longest"),
    [("network", [0, 0.25, 0.5], 16), ("server", [5, 10, 20], 320), ("limit", [60, 120, 240], 960)],
)
def test_waits_grow_as_x_asks(kind, first, longest):
    backoff = Backoff()
    waits = [backoff.after(Trouble(kind, "")) for _ in range(2_000)]
    assert (waits[:3], waits[-1]) == (first, longest)


@pytest.mark.parametrize(
    ("headers", "wait"),
    [
        ({"retry-after": "300"}, 300),
        ({"x-rate-limit-reset": "1900000300"}, 300),
        ({"ratelimit-reset": "1900000300"}, 300),
        ({"x-ratelimit-reset": "2030-03-17T17:51:40.000Z"}, 300),
        ({"x-ratelimit-reset": "soon"}, 60),
        ({"retry-after": "9" * 5_000}, 960),
    ],
)
def test_a_limit_is_waited_out_for_as_long_as_the_server_says(headers, wait):
    web = Web(address("http://127.0.0.1"), Stopped())
    assert Backoff().after(web._failure(web.url, 429, headers)) == wait


@pytest.mark.parametrize(
    ("url", "token", "cause"),
    [
        ("https://me:secret@quill.example", "t", "no password"),
        ("https://quill.example?access_token=secret", "t", "no query"),
        ("ftp://quill.example", "t", "must look like"),
        ("http://quill.example", "secret", "without https"),
        ("quill.example", "Bearer secret", "holds a space"),
    ],
)
def test_a_bad_address_or_token_is_refused_before_any_connection(url, token, cause):
    with pytest.raises(RumorwatchError, match=cause) as refusal:
        Web(address(url), Clock(), token)
    assert "secret" not in str(refusal.value)
