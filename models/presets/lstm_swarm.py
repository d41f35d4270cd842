"""An LSTM's 100 features and the 13, chosen by a particle swarm, under one classifier."""

from functools import partial

from models.papers.swarmed import Swarmed
from models.papers.system import System

PRESET = System(
    members={"hybrid": partial(Swarmed.fit, network="lstm", learner="tree")},
    takes=("vectors", "classifier"),
    needs=("author_followers",),
)
