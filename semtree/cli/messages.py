"""What commands say on standard error, which keeps standard output for results."""

import sys

from semtree.util.quoting import printable


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def warn(message: str) -> None:
    say(f"semtree: warning: {message}")
