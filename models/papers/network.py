"""A trained network: the name of its architecture, and its weights as plain arrays."""

from typing import TYPE_CHECKING, Self

import numpy as np
from msgspec import Struct
from tqdm import tqdm

from models.papers.inputs import Inputs
from models.stacker import sigmoid

if TYPE_CHECKING:
    from models.papers.graph import Graph

MAX_EPOCHS = 150
PATIENCE = 6
HELD_OUT = 0.1
MEMORY = 0.7  # of the running mean of the weights, which is steadier than any one epoch


class Network(Struct, frozen=True, eq=False, tag=True):
    architecture: str
    widths: tuple[int, int]  # of a word's vector, and of the numbers
    weights: list[np.ndarray]

    @classmethod
    def fit(cls, architecture: str, inputs: Inputs, labels: np.ndarray, seed: int) -> Self:
        """Keeps the epoch with the least squared error on the inner split."""
        graph = _graph(architecture, inputs.widths)
        seen, held = inner_split(labels, seed)
        random = np.random.default_rng(seed)
        weights = mean = graph.restart(seed)
        best, least, best_epoch = cls(architecture, inputs.widths, weights), np.inf, 0
        name = f"Training the {architecture} network"
        with tqdm(range(MAX_EPOCHS), name, unit="epoch", leave=False, disable=None) as epochs:
            for epoch in epochs:
                groups = inputs.groups(seen, random)
                weights = graph.train(weights, ((inputs.batch(g), labels[g]) for g in groups))
                kept = min(MEMORY, epoch / (epoch + 1))
                mean = [kept * m + (1 - kept) * w for m, w in zip(mean, weights, strict=True)]
                network = cls(architecture, inputs.widths, mean)
                error = np.mean((sigmoid(network.run(inputs, held)[:, 0]) - labels[held]) ** 2)
                epochs.set_postfix(error=f"{error:.4f}", refresh=False)
                if error < least - 1e-4:
                    best, least, best_epoch = network, error, epoch
                elif epoch - best_epoch >= PATIENCE:
                    break
        return best

    def __post_init__(self) -> None:
        # A missing TensorFlow is reported when the model is loaded, and not at its first post.
        _graph(self.architecture, self.widths)

    @property
    def trainable_weights(self) -> int:
        variables = _graph(self.architecture, self.widths).model.trainable_variables
        return sum(int(np.prod(variable.shape)) for variable in variables)

    def run(self, inputs: Inputs, rows: np.ndarray | None = None) -> np.ndarray:
        """A row for each example: its log-odds, then its last hidden layer."""
        rows = np.arange(len(inputs.numbers)) if rows is None else rows
        graph, groups = _graph(self.architecture, self.widths), inputs.groups(rows)
        outputs = np.vstack([graph.run(self.weights, inputs.batch(group)) for group in groups])
        by_row = dict(zip(np.concatenate(groups), outputs, strict=True))
        return np.array([by_row[row] for row in rows], dtype=float)

    def log_odds(self, numbers: np.ndarray) -> np.ndarray:
        return self.run(Inputs.of(numbers))[:, 0]


def inner_split(labels: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows to learn from, and those to judge by: a tenth of each class."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    by_class = shuffled[np.argsort(labels[shuffled], kind="stable")]
    held = np.arange(len(labels)) % round(1 / HELD_OUT) == 0
    return by_class[~held], by_class[held]


def _graph(architecture: str, widths: tuple[int, int]) -> "Graph":
    from models.papers.graph import graph

    return graph(architecture, *widths)
