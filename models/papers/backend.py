"""TensorFlow and Keras, set up to be quiet and repeatable. Nothing else imports them."""

import os
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from featurizers.papers.extra import require

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")  # its kernels vary with the processor
os.environ["KERAS_BACKEND"] = "tensorflow"

tf, keras = require("tensorflow"), require("keras")

# With more threads, sums are taken in an order that varies. These networks gain little from them.
with suppress(RuntimeError):  # TensorFlow was started already
    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)


@contextmanager
def masks_by_hand() -> Iterator[None]:
    """Keras warns that a recurrent layer does not pass its mask on. We hand it to each layer."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Layer .* was passed an input with a mask attached")
        yield
