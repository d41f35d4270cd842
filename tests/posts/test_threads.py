import json

from hypothesis import given, settings
from hypothesis import strategies as st

from posts.decode import decode
from posts.threads import Threads
from tests.fiction import deletion, edit, event, post, reply, shuffled_with_repeats, tangles


def threaded(*messages):
    threads = Threads()
    for message in messages:
        fields, header = message if isinstance(message, tuple) else (message, None)
        threads.add(decode(json.dumps(fields).encode()), header)
    return threads


def windows(*messages):
    return {window.id: window for window in threaded(*messages).windows()}


def shape(*messages):
    return {id_: [r.id for r in window.replies] for id_, window in windows(*messages).items()}


@settings(max_examples=400)
@given(tangles, st.data())
def test_a_window_does_not_depend_on_order_or_duplication(messages, data):
    repeats = data.draw(st.lists(st.sampled_from(messages), max_size=5))
    assert windows(*data.draw(st.permutations(messages + repeats))) == windows(*messages)


def test_nor_does_a_full_window():
    assert windows(*shuffled_with_repeats(event())) == windows(*event())


def test_a_window_holds_the_twenty_earliest_and_a_deletion_lets_the_next_in():
    replies = [reply(str(n), "s", minute=n // 2) for n in range(1, 23)]
    assert shape(*reversed(replies), post("s")) == {"s": [str(n) for n in range(1, 21)]}
    assert shape(*replies, post("s"), deletion("1")) == {"s": [str(n) for n in range(2, 22)]}


def test_the_chain_holds_through_a_reply_deleted_before_it_arrived():
    messages = deletion("a"), post("s"), reply("b", "a"), reply("a", "s")
    assert shape(*messages) == {"s": ["b"]}


def test_the_payload_outranks_the_header_and_the_header_the_chain():
    sources = post("p"), post("h"), post("c")
    named = reply("1", "c", conversation_id="p"), "h"
    assert shape(*sources, named, (reply("2", "c"), "h")) == {"p": ["1"], "h": ["2"], "c": []}


def test_the_latest_edit_changes_the_text_and_keeps_the_rest():
    source = post("s", author_handle="quillport_news")
    window = windows(edit("s", "third", 9), source, edit("s", "second", 5))["s"]
    assert (window.source.text, window.source.author.handle) == ("third", "quillport_news")


def test_a_bare_edit_a_broken_chain_and_a_circle_all_wait():
    threads = threaded(edit("e", "new"), reply("x", "gone"), reply("y", "z"), reply("z", "y"))
    assert (threads.windows(), threads.waiting()) == ([], 4)


def test_a_very_deep_chain_reaches_its_source():
    chain = [reply(str(n), str(n - 1), minute=n) for n in range(10_000, 0, -1)]
    assert threaded(*chain, post("0")).waiting() == 0
