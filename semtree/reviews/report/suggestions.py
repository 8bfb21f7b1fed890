"""Suggest lexicon entries for frequent words whose polarity disagrees with the ratings."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from semtree.lexicon import Lexicon
from semtree.reviews.report.agreement import agrees
from semtree.reviews.scoring.results import Result
from semtree.reviews.scoring.scored import ScoredTexts
from semtree.tables.ratings import Rating

Rescore = Callable[[list[str], Lexicon], list[Result]]

_FEWEST_REVIEWS = 8
_STANDARD_ERRORS = 2.5  # by which a word's mean rating must be on the wrong side
_MOST_TRIED, _MOST_REVIEWS_TRIED = 8, 60
_OTHER = {"positive": "negative", "negative": "positive"}


class Suggestion(NamedTuple):
    """An entry, the evidence for it, and what it did when it was tried."""

    word: str
    role: str  # positive, negative or neutral
    read_as: str  # the polarity that the model gives it
    rows: list[int]  # the rated reviews in which it alone is an opinion
    mean_rating: float  # of those
    usual_rating: float  # of the reviews with other words of that polarity
    tried: int = 0  # so many of the reviews were scored again with the entry
    changed: int = 0  # and so many of their verdicts changed
    agreed_before: int = 0  # verdicts that agree with the rating
    agreed_after: int = 0


def suggest(
    scored: ScoredTexts, lexicon: Lexicon, rating: Rating, rescore: Rescore
) -> list[Suggestion]:
    """Return the entries that, when tried, made more verdicts agree with the ratings."""
    candidates = [found for found in _candidates(scored, rating) if found.word not in lexicon]
    tried = (_tried(c, scored, lexicon, rating, rescore) for c in candidates[:_MOST_TRIED])
    return [found for found in tried if found.agreed_after > found.agreed_before]


def _candidates(scored: ScoredTexts, rating: Rating) -> list[Suggestion]:
    """Only opinions of one word count, since any operator makes an opinion longer."""
    rows_of: defaultdict[tuple[str, str], dict[int, None]] = defaultdict(dict)
    row_of = scored.opinions["row"]
    rated = np.flatnonzero(~np.isnan(rating.numbers[row_of]))
    for row, (text, opinion) in zip(row_of[rated].tolist(), scored.read(rated), strict=True):
        if (word := opinion.words(text).lower()).isalpha():
            rows_of[word, opinion.label][row] = None
    found = []
    for (word, label), usual, contrary in _with_references(rows_of, rating):
        rows = list(rows_of[word, label])
        numbers, sign = rating.numbers[rows], 1 if label == "negative" else -1
        # The ratings' own spread is the floor, or eight equal ratings would seem certain.
        error = max(numbers.std(), np.nanstd(rating.numbers) / 2) / len(rows) ** 0.5
        excess = sign * (numbers.mean() - (usual + contrary) / 2)
        if excess > _STANDARD_ERRORS * error:
            # A mild complaint is common in good reviews, and is no praise for that.
            role = _OTHER[label] if sign * (numbers.mean() - contrary) > error else "neutral"
            candidate = Suggestion(word, role, label, rows, float(numbers.mean()), usual)
            found.append((excess / error, candidate))
    return [candidate for _, candidate in sorted(found, key=lambda pair: -pair[0])]


def _with_references(
    rows_of: Mapping[tuple[str, str], Mapping[int, None]], rating: Rating
) -> list[tuple[tuple[str, str], float, float]]:
    """Give each frequent word the mean rating of other words of its polarity, and of the rest."""
    sums = {key: float(rating.numbers[list(rows)].sum()) for key, rows in rows_of.items()}
    totals = {side: sum(sums[key] for key in sums if key[1] == side) for side in _OTHER}
    counts = {side: sum(len(rows_of[key]) for key in sums if key[1] == side) for side in _OTHER}
    found = []
    for key, rows in rows_of.items():
        own, other = key[1], _OTHER[key[1]]
        if _FEWEST_REVIEWS <= len(rows) < counts[own] and counts[other]:
            usual = (totals[own] - sums[key]) / (counts[own] - len(rows))
            contrary = totals[other] / counts[other]
            if (usual > contrary) == (own == "positive"):  # or else the ratings say nothing
                found.append((key, usual, contrary))
    return found


def _tried(
    candidate: Suggestion, scored: ScoredTexts, lexicon: Lexicon, rating: Rating, rescore: Rescore
) -> Suggestion:
    rows = candidate.rows[:: -(-len(candidate.rows) // _MOST_REVIEWS_TRIED)]
    texts, before = zip(*map(scored.__getitem__, rows), strict=True)
    after = rescore(list(texts), lexicon.updated({candidate.word: candidate.role}))

    def agreeing(results: Sequence[Result]) -> int:
        pairs = zip(rows, results, strict=True)
        return sum(agrees(rating, row, r.sentiment, r.score) for row, r in pairs)

    return candidate._replace(
        tried=len(rows),
        changed=sum(a.sentiment != b.sentiment for a, b in zip(before, after, strict=True)),
        agreed_before=agreeing(before),
        agreed_after=agreeing(after),
    )
