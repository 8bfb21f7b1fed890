"""Cut quotes from reviews, so that each means by itself what it meant in its place."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import regex

from semtree.reviews.scoring.results import PlacedOpinion
from semtree.reviews.scoring.scored import Positions, ScoredTexts
from semtree.text.clean import plain
from semtree.text.replies import is_reply
from semtree.text.segment import forms

# A sentence that opens so goes on with the one before it, and a short one may undo it.
_CONTINUATION = regex.compile(
    r"\W*(?:but|however|yet|or|which|until|unless|except|otherwise|instead)\b", regex.IGNORECASE
)
_SENTENCE_BEFORE = regex.compile(r"(?r)[^.!?\n]+[.!?]*\s*\Z")
_SENTENCE_AFTER = regex.compile(r"\s*[^.!?\n]+[.!?]*")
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
    first, last = scored.boilerplate.body(text)
    start, end = max(first, opinion.sentence_start), min(last, opinion.sentence_end)
    before = _SENTENCE_BEFORE.search(text, first, start)
    after = _SENTENCE_AFTER.match(text, end, last)
    ending = _SENTENCE_BEFORE.search(text, start, end)  # its reply, if it was joined to one
    if ending and after and len(after[0]) <= _SHORT_ANSWER and _leans_on(ending[0], after[0]):
        end = after.end()
    if before and _leans_on(before[0], text[start:end]):
        start = before.start()
    shown = (
        max(start, opinion.start - _LONGEST_QUOTE // 2),
        min(end, opinion.end + _LONGEST_QUOTE // 2),
    )
    pieces = _pieces(text, (start, end), shown, [opinion])
    target = plain(opinion.target(text) or "") or None
    return Quote(int(record["row"]), pieces, result.sentiment or "", int(position), opinion, target)


def _leans_on(earlier: str, sentence: str) -> bool:
    """Whether a sentence needs the one before it. Stored results may have a reply apart."""
    if earlier.rstrip().endswith(("?", ":")) or _CONTINUATION.match(sentence):
        return True
    return bool(words := forms(earlier)) and is_reply(words, forms(sentence))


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
        neighbours = scored[quote.row][1].opinions
        is_mixed = any(o.label != label and o.sentence_start == sentence for o in neighbours)
        ranked.append(
            ((quote.verdict != label) + is_mixed, len(quote.text) not in _READABLE, quote)
        )
    chosen: dict[int, Quote] = {}
    for *_, quote in sorted(ranked, key=lambda item: item[:2]):
        if quote.row not in chosen and all(quote.text != other.text for other in chosen.values()):
            chosen[quote.row] = quote
    return tuple(chosen.values())[:most]
