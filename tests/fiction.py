"""Fictional posts."""

import random
from datetime import UTC, datetime, timedelta

from hypothesis import strategies as st

START = datetime(2031, 5, 4, 9, tzinfo=UTC)
OPENINGS = ["BREAKING:", "Unconfirmed:", "Police say", "So sad that", "Reports that", "Wow,"]
SUBJECTS = ["the Varrow dam", "a ferry at Quillport", "the Oskmere clinic", "our town library"]
CLAIMS = ["has been evacuated", "is on fire", "will close for good", "was never inspected"]
REPLIES = ["Source?", "That is not true", "Stay safe everyone", "Is this confirmed?", "Awful news"]


def post(id_, text="Reports that the Varrow dam has been evacuated", minute=0, **fields):
    created_at = (START + timedelta(minutes=minute)).isoformat()
    return {"id": id_, "text": text, "created_at": created_at, **fields}


def reply(id_, parent_id, text="Is this confirmed?", minute=1, **fields):
    return post(id_, text, minute, parent_id=parent_id, **fields)


def edit(id_, text, minute=90):
    return {"id": id_, "text": text, "edited_at": (START + timedelta(minutes=minute)).isoformat()}


def deletion(id_):
    return {"id": id_, "deleted": True}


def event(conversations=40, seed=0):
    """Threads that name only their parents, some longer than a window, with edits and deletions."""
    rng = random.Random(seed)
    messages = []
    for number in range(conversations):
        text = " ".join(map(rng.choice, (OPENINGS, SUBJECTS, CLAIMS)))
        author = {"author_id": f"a{number}", "author_followers": rng.randrange(10**5)}
        ids = [f"c{number}"]
        messages.append(post(ids[0], text, number, **author))
        for count in range(rng.choice([0, 2, 8, 30])):
            minute = number + rng.randrange(1, 40)
            messages.append(
                reply(f"c{number}r{count}", rng.choice(ids), rng.choice(REPLIES), minute)
            )
            ids.append(messages[-1]["id"])
        messages += [edit(id_, f"Correction: {text}") for id_ in ids if rng.random() < 0.08]
        messages += [deletion(id_) for id_ in ids if rng.random() < 0.08]
    return messages


def shuffled_with_repeats(messages, seed=0):
    rng = random.Random(seed)
    mixed = [*messages, *rng.sample(messages, len(messages) // 10)]
    rng.shuffle(mixed)
    return mixed


# So few ids that they collide: circles, contradictions and messages before their posts abound.
_ids = st.sampled_from("abcdefg")
_texts = st.sampled_from(REPLIES)
_minutes = st.integers(0, 3)
_messages = st.one_of(
    st.builds(post, _ids, _texts, _minutes),
    st.builds(reply, _ids, _ids, _texts, _minutes),
    st.builds(reply, _ids, _ids, _texts, _minutes),
    st.builds(reply, _ids, _ids, _texts, _minutes, conversation_id=_ids),
    st.builds(edit, _ids, _texts, _minutes),
    st.builds(deletion, _ids),
)
_headers = st.one_of(st.none(), st.none(), st.none(), _ids)
tangles = st.lists(st.tuples(_messages, _headers), min_size=1, max_size=14)
