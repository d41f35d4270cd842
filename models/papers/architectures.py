"""The papers' networks, layer by layer.

Each takes word vectors with their mask, and numbers, and gives its last hidden layer.
`build` adds the output, which is one log-odds.
"""

from collections.abc import Callable
from typing import Any

from models.papers.backend import keras, masks_by_hand

Tensor = Any
layers, ops = keras.layers, keras.ops


def bilstm(words: Tensor, mask: Tensor, numbers: Tensor) -> Tensor:
    x = layers.Dropout(0.5)(words)
    for _ in range(4):
        x = layers.Bidirectional(layers.LSTM(64, return_sequences=True))(x, mask=mask)
    x = layers.Bidirectional(layers.LSTM(32))(x, mask=mask)
    # At the default momentum the statistics trail the weights for epochs, and stop training early.
    return layers.Dropout(0.5)(layers.BatchNormalization(momentum=0.9)(_relu(32)(x)))


def metadata(words: Tensor, mask: Tensor, numbers: Tensor) -> Tensor:
    for _ in range(2):
        numbers = layers.Dropout(0.3)(_relu(64, l2=0.01)(numbers))
    return numbers


def reactions(words: Tensor, mask: Tensor, numbers: Tensor) -> Tensor:
    x = layers.Dropout(0.3)(_relu(32)(numbers))
    return _relu(16)(layers.Dropout(0.2)(_relu(16)(x)))


def ensemble(words: Tensor, mask: Tensor, numbers: Tensor) -> Tensor:
    for _ in range(2):
        numbers = layers.Dropout(0.3)(_relu(64)(numbers))
    return numbers


def cnn(words: Tensor, mask: Tensor, numbers: Tensor) -> Tensor:
    words, branches = layers.Dropout(0.3)(words), []
    present = ops.expand_dims(ops.cast(mask, "float32"), -1)
    for size in (2, 3, 4):
        x = words
        for _ in range(2):
            x = layers.Conv1D(128, size, padding="same", activation="relu")(x) * present
        branches.append(layers.GlobalMaxPooling1D()(x))
    return _relu(256)(layers.Dropout(0.5)(layers.Concatenate()(branches)))


def lstm(words: Tensor, mask: Tensor, numbers: Tensor) -> Tensor:
    return layers.LSTM(100)(_first_lstm(words, mask), mask=mask)


def attention(words: Tensor, mask: Tensor, numbers: Tensor) -> Tensor:
    states = layers.LSTM(100, return_sequences=True)(_first_lstm(words, mask), mask=mask)
    scores = layers.Dense(1, use_bias=False)(layers.Dense(100, activation="tanh")(states))
    weights = ops.softmax(ops.where(ops.expand_dims(mask, -1), scores, -1e9), axis=1)
    attended = layers.Dropout(0.5)(ops.sum(weights * states, axis=1))
    return layers.Concatenate()([attended, numbers]) if numbers.shape[-1] else attended


def tanh_rnn(words: Tensor, mask: Tensor, numbers: Tensor) -> Tensor:
    return layers.SimpleRNN(100)(layers.Dense(100, use_bias=False)(words), mask=mask)


ARCHITECTURES: dict[str, Callable[[Tensor, Tensor, Tensor], Tensor]] = {
    network.__name__: network
    for network in (bilstm, metadata, reactions, ensemble, cnn, lstm, attention, tanh_rnn)
}


@masks_by_hand()
def build(name: str, word_width: int, number_width: int) -> Any:
    inputs = [
        keras.Input((None, word_width)),
        keras.Input((None,), dtype="bool"),
        keras.Input((number_width,)),
    ]
    hidden = ARCHITECTURES[name](*inputs)
    return keras.Model(inputs, [layers.Dense(1)(hidden), hidden])


def _relu(units: int, l2: float = 0.0) -> Any:
    penalty = keras.regularizers.L2(l2) if l2 else None
    return layers.Dense(units, "relu", kernel_initializer="he_normal", kernel_regularizer=penalty)


def _first_lstm(words: Tensor, mask: Tensor) -> Tensor:
    states = layers.LSTM(200, return_sequences=True)(layers.Dropout(0.4)(words), mask=mask)
    return layers.Dropout(0.3)(states)
