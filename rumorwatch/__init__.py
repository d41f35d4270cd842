"""What a person runs: the command line, settings, jobs and local services."""
