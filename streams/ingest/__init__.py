"""Live connectors: from a platform, through a watch, to the posts topic."""
