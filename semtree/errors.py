"""The one exception that users are expected to catch."""


class SemtreeError(Exception):
    """A problem that the user can mend. The message is one line and names the cause."""
