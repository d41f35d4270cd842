"""Sharma et al. 2022: networks for the text, the metadata and the reactions, under a fourth."""

from functools import partial

from models.papers.reader import Reader
from models.papers.selection import point_biserial, strongest
from models.papers.system import System
from models.papers.table import Table

PRESET = System(
    members={
        "text": partial(Reader.fit, network="bilstm", reads="cleaned source"),
        "metadata": partial(
            Table.fit,
            table="metadata",
            learner="metadata network",
            select=strongest(18, point_biserial),
        ),
        "reactions": partial(Table.fit, table="reactions", learner="reactions network"),
    },
    ensemble="ensemble network",
    takes=("vectors",),
    needs=("author_followers", "replies"),
)
