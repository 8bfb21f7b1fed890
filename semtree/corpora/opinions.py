"""Corpora in which people marked the words of each opinion and its target."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, NamedTuple

from semtree.core.grammar import CLASSES
from semtree.core.parse import Span
from semtree.corpora.reading import Corpora
from semtree.text import Word, segment
from semtree.util.errors import SemtreeError

# These have development and test parts too.
SCORED_FILES = tuple(
    f"memd_{name}" for name in ("books", "clothing", "hotel", "laptop", "restaurant")
)
# oats_coursera is kept out, so that one domain stays unseen for measuring how models are taught.
TRAINING_FILES = (
    *SCORED_FILES,
    *("oats_amazon_ff", "oats_hotels", "aste_14lap", "aste_14res"),
    *(f"dmaste_{name}" for name in ("beauty", "electronics", "fashion", "home")),
)
# The spaces that these corpora put inside contractions and around punctuation.
_ADDED_SPACE = re.compile(
    r" (?=n't\b|['’] ?(?:t|s|re|ve|ll|d|m)\b|[,;:!?)%]|\.(?!\w))|(?<=[($]) "
    r"|(?<=\w ['’]) (?=(?:t|s|re|ve|ll|d|m)\b)",
    re.IGNORECASE,
)


class Mark(NamedTuple):
    """An opinion, with places counted in words. Either place is None where no words say it."""

    polarity: str
    words: Span | None
    target: Span | None


class MarkedSentence(NamedTuple):
    forms: tuple[str, ...]
    marks: tuple[Mark, ...]
    alone: bool  # it was marked by itself, and not as part of a review


def marked_sentences(corpora: Corpora, name: str) -> list[MarkedSentence]:
    """Read `opinions/NAME.jsonl`, split into words as typed text is."""
    rows = corpora.records(f"opinions/{name}", "text", "opinions")
    return [sentence for row in rows for sentence in _sentences(row)]


def _sentences(row: dict[str, Any]) -> Iterator[MarkedSentence]:
    removed = [space.start() for space in _ADDED_SPACE.finditer(row["text"])]
    try:
        sentences = segment(_ADDED_SPACE.sub("", row["text"])).sentences
    except SemtreeError:  # only markup
        return

    def place(characters: list[int] | None, words: tuple[Word, ...]) -> Span | None:
        start, end = (at - bisect_left(removed, at) for at in characters or (0, 0))
        inside = [at for at, word in enumerate(words) if word.start < end and start < word.end]
        return (inside[0], inside[-1] + 1) if inside else None

    opinions = [opinion for opinion in row["opinions"] if opinion["label"] in CLASSES]
    alone = len(sentences) == 1
    if not alone and not all(opinion["opinion"] for opinion in opinions):
        return  # no telling which sentence holds the opinion without words
    for words in sentences:
        marks = (
            Mark(o["label"], place(o["opinion"], words), place(o["target"], words))
            for o in opinions
        )
        own = tuple(mark for mark in marks if mark.words or alone)
        yield MarkedSentence(tuple(word.form for word in words), own, alone)
