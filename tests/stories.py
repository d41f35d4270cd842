"""Fictional labelled events that a model can learn from."""

import csv
from datetime import timedelta
from functools import cache
from random import Random

from models.evaluation.trials import fit
from posts.dumps import Corpus
from posts.label import Ruling
from posts.post import Author, Post
from posts.window import Window
from tests.fiction import START

CUES = {
    True: ["unconfirmed", "allegedly", "reportedly", "insiders"],
    False: ["thanks", "condolences", "official", "proud"],
}
ANSWERS = {True: "@someone is there a source for this?", False: "@someone thank you for this"}


def story(*events, size=60, cues=CUES):
    """A post names its event, and has a word that gives its class away and some of no meaning."""
    corpus = Corpus()
    for event in events:
        rng = Random(event)
        for number in range(size):
            id_, rumor = f"{event}-{number}", rng.random() < 0.4
            filler = " ".join("".join(rng.choices("bdgklmnprstaeiou", k=6)) for _ in range(5))
            text = f"{rng.choice(cues[rumor])} that the {filler} was in #{event}"
            at = START + timedelta(minutes=number)
            author = Author(id=f"a{number}", followers=rng.randrange(10**5))
            source = Post(id_, text, created_at=at, author=author, language="en")
            reply = Post(f"{id_}-r", rng.choice([*ANSWERS.values(), ANSWERS[rumor]]), id_, id_, at)
            corpus.windows.append(Window(source, (reply,)))
            corpus.labels[id_], corpus.events[id_] = rumor, event
    return corpus


@cache
def story_model():
    return fit(story("varrow", "quillport"), "light", 0)


def ruling(rumor, minute=0):
    return Ruling("rumor" if rumor else "non-rumor", START + timedelta(minutes=minute))


def rulings(corpus):
    """Labels given in the order of the windows."""
    return [(w, ruling(corpus.labels[w.id], minute)) for minute, w in enumerate(corpus.windows)]


def write_table(corpus, path, without=()):
    columns = ["id", "text", "label", "event", "created_at", "parent_id"]
    with path.open("w", newline="") as file:
        table = csv.DictWriter(file, [c for c in columns if c not in without], "", "ignore")
        table.writeheader()
        for window in corpus.windows:
            said = {"label": int(corpus.labels[window.id]), "event": corpus.events[window.id]}
            for post in (window.source, *window.replies):
                fields = {name: getattr(post, name, None) for name in columns}
                table.writerow(fields | (said if post is window.source else {}))
    return path
