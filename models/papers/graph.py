"""One traced copy of each architecture, which every network of that shape loads its weights into.

Tracing takes seconds, and a model trains each of its networks once for every fold.
"""

from collections.abc import Iterable
from functools import cache
from threading import Lock
from typing import Any

import numpy as np

from models.papers.architectures import build
from models.papers.backend import keras, masks_by_hand, tf
from models.papers.inputs import Batch

Weights = list[np.ndarray]


class Graph:
    def __init__(self, name: str, word_width: int, number_width: int) -> None:
        self._shape = name, word_width, number_width
        self.model = build(*self._shape)
        self._optimizer = keras.optimizers.Adam()
        self._optimizer.build(self.model.trainable_variables)
        self._unused = [variable.numpy() for variable in self._optimizer.variables]
        self._loaded: Weights | None = None
        self._lock = Lock()
        batch = tuple(tf.TensorSpec(x.shape, x.dtype) for x in self.model.inputs)
        self._forward = tf.function(self._call, [batch], autograph=False)
        self._step = tf.function(self._descend, [batch, tf.TensorSpec([None])], autograph=False)

    def restart(self, seed: int) -> Weights:
        """First weights, with the optimizer and the dropout as they are before any training."""
        keras.utils.set_random_seed(seed)
        fresh = build(*self._shape)
        values = [*(variable.numpy() for variable in fresh.variables), *self._unused]
        for variable, value in zip(
            [*self.model.variables, *self._optimizer.variables], values, strict=True
        ):
            variable.assign(value)
        self._loaded = None
        return fresh.get_weights()

    def train(self, weights: Weights, batches: Iterable[tuple[Batch, np.ndarray]]) -> Weights:
        with self._lock:
            self._load(weights)
            self._loaded = None
            for batch, labels in batches:
                self._step(batch, labels.astype(np.float32))
            return self.model.get_weights()

    def run(self, weights: Weights, batch: Batch) -> np.ndarray:
        """A row for each example: its log-odds, then its last hidden layer."""
        with self._lock:
            self._load(weights)
            return np.hstack(self._forward(batch))

    def _load(self, weights: Weights) -> None:
        if self._loaded is not weights:
            self.model.set_weights(weights)
            self._loaded = weights

    @masks_by_hand()
    def _call(self, batch: Any, training: bool = False) -> Any:
        return self.model(list(batch), training=training)

    def _descend(self, batch: Any, labels: Any) -> None:
        with tf.GradientTape() as tape:
            log_odds = self._call(batch, training=True)[0][:, 0]
            errors = tf.nn.sigmoid_cross_entropy_with_logits(labels, log_odds)
            loss = tf.reduce_mean(errors) + sum(self.model.losses)
        variables = self.model.trainable_variables
        self._optimizer.apply(tape.gradient(loss, variables), variables)


graph = cache(Graph)
