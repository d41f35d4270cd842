"""The attention-LSTM paper's 13 linguistic and user features, under one classifier."""

from functools import partial

from models.papers.system import System
from models.papers.table import Table

PRESET = System(
    members={"features": partial(Table.fit, table="linguistic", learner="forest")},
    takes=("classifier",),
    needs=("author_followers",),
)
