"""Cut quotes from reviews, so that each means by itself what it meant in its place."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

import regex

from semtree.reviews.scoring.results import PlacedOpinion
from semtree.reviews.scoring.scored import Positions, ScoredTexts
from semtree.text import segment
from semtree.text.clean import plain

# A sentence that opens so goes on with the one before it, and a short one may undo it.
_CONTINUATION = regex.compile(
    r"\W*(?:but|however|yet|or|which|until|unless|except|otherwise|instead)\b", regex.IGNORECASE
)
_SHORT_ANSWER, _LONGEST_QUOTE, _LONGEST_OPENING = 60, 700, 400  # characters
_READABLE = range(25, 200)
_CANDIDATES = 15


class Quote(NamedTuple):
    """Words of a review, in pieces that are each marked as a polarity, "target" or ""."""

    row: int  # from 0
    pieces: tuple[tuple[str, str], ...]
    verdict: str  # of the whole review, or its status if it has none
    position: int | None = None  # of the opinion that it was cut for
    opinion: PlacedOpinion | None = None
    target: str | None = None  # of that opinion

    @property
    def text(self) -> str:
        return " ".join("".join(words for words, _ in self.pieces).split())

    def marked(self, mark: str) -> str:
        return "".join(words for words, own in self.pieces if own == mark)


def quote_of(scored: ScoredTexts, position: int) -> Quote:
    """Quote an opinion in its whole sentence, with any neighbour that its sense depends on."""
    record = scored.opinions[position]
    text, result = scored[record["row"]]
    opinion = result.opinions[record["index"]]
    start, end = _context(text, opinion, *scored.boilerplate.body(text))
    shown = (
        max(start, opinion.start - _LONGEST_QUOTE // 2),
        min(end, opinion.end + _LONGEST_QUOTE // 2),
    )
    pieces = _pieces(text, (start, end), shown, [opinion])
    target = plain(opinion.target(text) or "") or None
    return Quote(int(record["row"]), pieces, result.sentiment or "", int(position), opinion, target)


def _context(text: str, opinion: PlacedOpinion, first: int, last: int) -> tuple[int, int]:
    """Return the stretch of `text[first:last]` that an opinion needs to keep its sense."""
    places = _sentence_places(text)
    sentences = [(max(i, first), min(j, last)) for i, j in places if i < last and first < j]
    own = [(i, j) for i, j in sentences if i < opinion.end and opinion.start < j]
    start, end = (own[0][0], own[-1][1]) if own else (opinion.start, opinion.end)
    for (i, j), (k, m) in pairwise(sentences if own else ()):
        if text[i:j].endswith(("?", ":")) or _CONTINUATION.match(text, k, m):
            start = i if (k, m) == own[0] else start
            end = m if (i, j) == own[-1] and m - k <= _SHORT_ANSWER else end
    return start, end


@lru_cache(maxsize=256)  # a review is quoted for each of its opinions
def _sentence_places(text: str) -> tuple[tuple[int, int], ...]:
    return tuple((words[0].start, words[-1].end) for words in segment(text).sentences)


def opening_of(scored: ScoredTexts, row: int) -> Quote:
    """Quote the start of a review, with all its opinions."""
    text, result = scored[row]
    first, last = scored.boilerplate.body(text)
    pieces = _pieces(
        text, (first, last), (first, min(last, first + _LONGEST_OPENING)), result.opinions
    )
    return Quote(row, pieces, result.outcome)


def _pieces(
    text: str, whole: tuple[int, int], shown: tuple[int, int], opinions: Sequence[PlacedOpinion]
) -> tuple[tuple[str, str], ...]:
    """Mark the shown part of a stretch. It is cut between words, with an ellipsis for the rest."""
    start, end = shown
    if start > whole[0]:
        start = text.find(" ", start, start + 20) + 1 or start
    if end < whole[1]:
        end = max(text.rfind(" ", end - 20, end), 0) or end
    marks = [""] * (end - start)
    spans = [(o.target_start or 0, o.target_end or 0, "target") for o in opinions]
    for first, last, mark in [*spans, *((o.start, o.end, o.label) for o in opinions)]:
        for at in range(max(first, start), min(last, end)):
            marks[at - start] = mark
    pieces, position = [("… ", "")] * (start > whole[0]), start
    for mark, run in groupby(marks):
        pieces.append((plain(text[position : (position := position + len(list(run)))]), mark))
    return (*pieces, *[(" …", "")] * (end < whole[1]))


def typical_quotes(scored: ScoredTexts, typical: Positions, most: int) -> tuple[Quote, ...]:
    """Choose quotes from different reviews, among opinions that come with the most typical first.

    The clearest are readable sentences of one polarity, from reviews with that verdict.
    """
    ranked = []
    for position in typical[: max(_CANDIDATES, most)]:
        quote = quote_of(scored, position)
        assert quote.opinion
        label, sentence = quote.opinion.label, quote.opinion.sentence_start
        neighbours = (opinion for _, opinion in scored.read(scored.opinions_in(quote.row)))
        is_mixed = any(o.label != label and o.sentence_start == sentence for o in neighbours)
        ranked.append(
            ((quote.verdict != label) + is_mixed, len(quote.text) not in _READABLE, quote)
        )
    chosen: dict[int, Quote] = {}
    for *_, quote in sorted(ranked, key=lambda item: item[:2]):
        if quote.row not in chosen and all(quote.text != other.text for other in chosen.values()):
            chosen[quote.row] = quote
    return tuple(chosen.values())[:most]
