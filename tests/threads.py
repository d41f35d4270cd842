"""Fictional labelled threads, whose wording, authors and replies each tell a little."""

from datetime import timedelta
from random import Random

from posts.post import Author, Post
from posts.window import Window
from tests.fiction import START

TOWNS = ["Varrow", "Quillport", "Oskmere"]
PLACES = ["dam", "ferry", "clinic", "library", "bridge", "school"]
SOURCES = {
    True: ["Unconfirmed: the {} is on fire", "Reports that the {} has been evacuated"],
    False: ["Our thoughts are with all at the {}", "Photos of the vigil held at the {}"],
}
REPLIES = {
    True: ["source?", "lol that is not true", "really? who says so"],
    False: ["so lovely", "thank you for this", "i am proud of you"],
}


def threads(count=90, seed=0):
    """Windows, their labels and their events."""
    random = Random(seed)
    windows, labels, events = [], [], []
    for number in range(count):
        rumor, town, id_ = number % 2 == 0, TOWNS[number % 3], f"t{seed}-{number}"
        text = random.choice(SOURCES[rumor]).format(f"{town} {random.choice(PLACES)}")
        author = Author(
            id=f"a{number}",
            followers=random.randrange(100) if rumor else random.randrange(10**5),
            verified=not rumor and random.random() < 0.7,
            created_at=START - timedelta(days=random.randrange(2000)),
        )
        source = Post(id_, text, created_at=START, author=author, language="en")
        replies = [
            Post(f"{id_}-{index}", f"@someone {random.choice(REPLIES[rumor])}", id_)
            for index in range(random.choice([0, 1, 4, 20]))
        ]
        windows.append(Window.of(source, replies))
        labels.append(rumor)
        events.append(town)
    return windows, labels, events
