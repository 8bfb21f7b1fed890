"""Labels that a site puts around many reviews, such as "Trip Verified |" or "[Free sample]"."""

from collections import Counter

import regex

_OPENING = regex.compile(r"\A\s*(?:[^|\n]{1,40}\||\[[^\[\]\n]{1,120}\])\s*")
_CLOSING = regex.compile(r"(?r)\s*(?:\|[^|\n]{1,40}|\[[^\[\]\n]{1,120}\])\s*\Z")
_FEWEST_REVIEWS, _SMALLEST_SHARE = 3, 0.005


def edge_labels(text: str) -> list[tuple[str, int, int]]:
    """Return what a bar or brackets set apart at either end of a text, with its span."""
    if "|" not in text and "[" not in text:
        return []
    matches = filter(None, (_OPENING.search(text), _CLOSING.search(text)))
    return [(" ".join(match[0].casefold().split()), *match.span()) for match in matches]


class Boilerplate:
    """Shown all texts of a file, it knows which labels are repeated around different reviews."""

    def __init__(self) -> None:
        self._texts = 0
        self._counts: Counter[str] = Counter()
        self._seen: set[int] = set()

    def add(self, text: str) -> None:
        self._texts += 1
        if (labels := edge_labels(text)) and hash(text) not in self._seen:
            self._seen.add(hash(text))
            self._counts.update(label for label, _, _ in labels)

    def __contains__(self, label: str) -> bool:
        return self._counts[label] >= max(_FEWEST_REVIEWS, _SMALLEST_SHARE * self._texts)

    def body(self, text: str) -> tuple[int, int]:
        """Return the span of a text without its boilerplate."""
        first, last = 0, len(text)
        for label, start, end in edge_labels(text):
            if label in self:
                first, last = (end, last) if start == 0 else (first, max(first, start))
        return first, last
