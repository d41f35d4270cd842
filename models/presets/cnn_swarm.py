"""A CNN's 256 features and the 13, chosen by a particle swarm, under one classifier."""

from functools import partial

from models.papers.swarmed import Swarmed
from models.papers.system import System

PRESET = System(
    members={"hybrid": partial(Swarmed.fit, network="cnn", learner="knn")},
    takes=("vectors", "classifier"),
    needs=("author_followers",),
)
