"""Windows to numbers: pure, batched, and the same in training and serving."""

import os

# Unless this is set before it is imported, onnxruntime reports on its use to its makers.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
