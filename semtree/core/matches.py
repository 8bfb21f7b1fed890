"""Where a lexicon entry occurs in a sentence."""

from typing import NamedTuple


class Match(NamedTuple):
    """A lexicon entry found at words `start` to `end` - 1."""

    start: int
    end: int
    role: str
