"""Measuring a model: the splits, the figures and the report."""
