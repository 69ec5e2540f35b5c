"""The one error that a user can cause."""


class TreeschoolError(ValueError):
    """Bad input or a bad setting. The message is one plain sentence that names the cause."""
