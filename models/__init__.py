"""The scorer and its members, training, live learning and evaluation."""
