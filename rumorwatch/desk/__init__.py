"""The review desk: see what is spreading, see why, and label it."""
