"""The one exception that users are expected to catch."""


class SemtreeError(Exception):
    """A problem that the user can mend. The message is one line and names the cause.

    A remedy that names a command-line option goes in `hint`. The message ends with the hint, and
    `cause` is the message without it, which is what the app shows.
    """

    def __init__(self, cause: object = "", *, hint: str | None = None) -> None:
        super().__init__(f"{cause}; {hint}" if hint else cause)
        self.cause, self.hint = str(cause), hint
