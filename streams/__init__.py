"""Kafka and Faust: the agents, the batch step and the producers."""
