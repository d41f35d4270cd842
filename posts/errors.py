"""Failures that the user can act on."""


class RumorwatchError(Exception):
    """Its message is one line that names the cause. The command line prints it and exits."""


class Unreadable(RumorwatchError):
    """One message cannot be read. It is rejected, and its neighbours are not affected."""


class Outage(RumorwatchError):
    """A service cannot be reached. A running worker waits for it to come back."""
