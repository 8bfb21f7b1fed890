"""What the theme encoder reads of an opinion."""

from typing import NamedTuple, Self

Span = tuple[int, int]  # the first character, and the one after the last


class Passage(NamedTuple):
    """A sentence with the spans of an opinion and its target, or a text as a whole."""

    quote: str
    opinion: Span | None = None
    target: Span | None = None

    @classmethod
    def within(cls, text: str, part: Span, opinion: Span, target: Span | None) -> Self:
        """Cut a part out of a text. A target that lies outside it is left out."""
        first, last = part
        start, end = target or (0, 0)
        inside = (start - first, end - first) if first <= start < end <= last else None
        return cls(text[first:last], (opinion[0] - first, opinion[1] - first), inside)
