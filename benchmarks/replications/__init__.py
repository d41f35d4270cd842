"""The experiments of each paper, as closely as the public data allows."""
