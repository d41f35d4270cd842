"""`feature-ensemble` as its paper's introduction has it: a Bi-LSTM reads the replies too."""

from functools import partial

from msgspec.structs import replace

from models.papers.reader import Reader
from models.presets import feature_ensemble

PRESET = replace(
    feature_ensemble.PRESET,
    members=feature_ensemble.PRESET.members
    | {"reactions": partial(Reader.fit, network="bilstm", reads="cleaned replies")},
)
