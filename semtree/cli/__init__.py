"""The command line. Each command has a module, whose heavy imports wait until it runs."""

from collections.abc import Sequence

from semtree.cli.interrupts import clean_interrupts

__all__ = ["main"]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0, 2 for a user's error, or 130 after Ctrl-C."""
    try:
        with clean_interrupts():
            from semtree.cli.program import run

            return run(arguments)
    except KeyboardInterrupt:
        return 130
