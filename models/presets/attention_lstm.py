"""The attention-LSTM paper's best model: attention over the words, joined to 13 features."""

from functools import partial

from models.papers.reader import Reader
from models.papers.system import System

PRESET = System(
    members={"hybrid": partial(Reader.fit, network="attention", hybrid=True)},
    takes=("vectors",),
    needs=("author_followers",),
)
