"""The one exception that users of gazeinput need to catch."""


class GazeInputError(Exception):
    """Bad input or a missing resource. The message is one line that names the cause."""
