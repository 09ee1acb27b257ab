"""The errors that a user can mend. Each message names the cause and the fix."""


class PathcorefError(ValueError):
    """Bad input, settings or stored data. The command prints it as one line."""
