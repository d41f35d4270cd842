"""The attention LSTM on the text alone."""

from functools import partial

from models.papers.reader import Reader
from models.papers.system import System

PRESET = System(members={"text": partial(Reader.fit, network="attention")}, takes=("vectors",))
