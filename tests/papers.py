"""Every preset trained once, on fictional posts and files with all that the papers need."""

from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from msgspec.structs import replace

from featurizers.text import tokens
from models.papers.options import Options
from models.training import train
from posts.window import Window
from tests.threads import threads

_folder = TemporaryDirectory()


@cache
def options():
    random, folder = Random(0), Path(_folder.name)
    posts = (post for window in threads()[0] for post in (window.source, *window.replies))
    words = sorted({word for post in posts for word in tokens(post.text)})
    lines = [[word, *(f"{random.gauss():.3f}" for _ in range(300))] for word in words]
    (folder / "words.vec").write_text("".join(" ".join(line) + "\n" for line in lines))
    (folder / "moods.csv").write_text("word,polarity\nlovely,positive\nproud,1\nfire,negative\n")
    return Options(folder / "words.vec", folder / "moods.csv")


def fitted(preset, seed=0):
    windows, labels, events = threads()
    for row, window in enumerate(windows):
        author = replace(window.source.author, mutual_followers=row % 7, location="北京")
        windows[row] = Window(replace(window.source, author=author), window.replies[:3])
    # These posts are so easy that a network would go on improving for every epoch.
    with patch("models.papers.network.MAX_EPOCHS", 12):
        return train(windows, labels, events=events, preset=preset, seed=seed, options=options())


trained = cache(fitted)
