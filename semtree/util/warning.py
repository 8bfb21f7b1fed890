"""The category of semtree's own warnings."""


class SemtreeWarning(UserWarning):
    """The work goes on, though not as the user may expect. The message is one line."""
