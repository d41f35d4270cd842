"""Windows to numbers: pure, batched, and the same in training and serving."""
