"""Count a file's opinions by theme and by issue."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import NamedTuple, Self

import numpy as np

from semtree.lexicon import Lexicon
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.report.statistics import Estimate, net_sentiment
from semtree.reviews.scoring.results import Result
from semtree.reviews.scoring.scored import Positions, ScoredTexts, sampled
from semtree.reviews.themes.codebook import Themes
from semtree.reviews.themes.definitions import Definition
from semtree.reviews.themes.discovery import completed
from semtree.reviews.themes.issue_names import bearing_out, names_for
from semtree.reviews.themes.issues import find_issues
from semtree.reviews.themes.placement import place
from semtree.reviews.themes.quotes import Quote, typical_quotes
from semtree.reviews.themes.words import FUNCTION_WORDS
from semtree.text.clean import plain

SIDES = ("negative", "positive")
UNPLACED = " Fits no theme"  # no theme can have this name, as it starts with a space
_QUOTES, _PHRASES = 3, 5


@dataclass(frozen=True, eq=False)
class Issue:
    """Opinions of one theme that make the same point. Rows are counted from 0."""

    name: str  # in a reviewer's words
    theme: str
    kind: str  # complaint, praise or request
    opinions: Positions
    rows: Positions
    strength: float  # the mean over its reviews, from 0 to 3
    quotes: tuple[Quote, ...]

    @property
    def label(self) -> str:
        return "positive" if self.kind == "praise" else "negative"

    @property
    def reviews(self) -> int:
        return len(self.rows)


@dataclass(frozen=True, eq=False)
class Theme:
    """A theme with what counts under it. Each dictionary has the keys "negative" and "positive"."""

    name: str
    terms: tuple[str, ...]
    hidden: bool
    general: bool  # it is the thing under review as a whole
    rival: bool
    is_new: bool  # themes were given, and this is not one of them
    opinions: dict[str, Positions]
    rows: dict[str, Positions]  # one review may be on both sides
    phrases: dict[str, dict[str, int]]  # the commonest wordings, with their numbers of reviews
    quotes: dict[str, tuple[Quote, ...]]
    issues: tuple[Issue, ...]  # the largest first
    requests: tuple[Issue, ...]  # its issues that are requests, and the requests within the others

    @property
    def all_rows(self) -> Positions:
        return np.union1d(*self.rows.values())

    @property
    def all_opinions(self) -> Positions:
        return np.union1d(*self.opinions.values())

    @property
    def positive(self) -> int:
        """How many reviews praise it."""
        return len(self.rows["positive"])

    @property
    def negative(self) -> int:
        """How many reviews criticise it."""
        return len(self.rows["negative"])

    @property
    def reviews(self) -> int:
        """How many reviews have an opinion of it."""
        return len(self.all_rows)

    @property
    def net(self) -> Estimate:
        """Of those reviews, the share that praise it less the share that criticise it."""
        return net_sentiment(self.positive, self.negative, self.reviews)


class Counts(NamedTuple):
    """The opinions of one column, by theme."""

    themes: list[Theme]  # the most criticised first, and the general ones last
    unplaced: Theme  # the opinions that fit none


class ScoredFile:
    """A table with the results of each of its columns of text, or of their first rows."""

    def __init__(
        self, sheet: Sheet, columns: dict[int, ScoredTexts], model: str, lexicon: Lexicon
    ) -> None:
        self.sheet, self.columns, self.model, self.lexicon = sheet, columns, model, lexicon
        # A page asks again whenever anything else changes, and finding issues takes seconds.
        self.definitions = lru_cache(maxsize=3)(self._definitions)
        self.counts = lru_cache(maxsize=3 * len(columns))(self._counts)

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        columns: Sequence[int],
        results: Iterable[Result],
        model: str,
        lexicon: Lexicon,
    ) -> Self:
        """Take the results of `sheet.stacked(columns)`, which may end early."""
        texts = sheet.stacked(columns)
        pairs = ((text, result) for result, text in zip(results, texts, strict=False))
        scored = {at: ScoredTexts(islice(pairs, sheet.table.length)) for at in columns}
        next(pairs, None)  # lets the source of the results finish
        return cls(sheet, scored, model, lexicon)

    @property
    def texts_read(self) -> int:
        return sum(map(len, self.columns.values()))

    @property
    def is_complete(self) -> bool:
        return self.texts_read == len(self.columns) * self.sheet.table.length

    def _definitions(self, given: Themes) -> Themes:
        """All columns share their themes, so that a survey's questions can be compared."""
        return completed(list(self.columns.values()), given)

    def _counts(self, column: int, given: Themes) -> Counts:
        scored, definitions = self.columns[column], self.definitions(given)
        placed = place(scored, definitions)
        themes = [
            _theme(scored, d, placed[d.name], is_new=d.fallback and d.name not in given)
            for d in definitions
            if d.name in given or len(placed[d.name])
        ]
        themes.sort(key=lambda t: (t.general, -t.negative, -t.positive, t.name))
        rest = np.setdiff1d(np.arange(len(scored.opinions)), np.concatenate([*placed.values()]))
        return Counts(themes, _theme(scored, Definition(UNPLACED), rest, is_new=False))


def _theme(scored: ScoredTexts, definition: Definition, own: Positions, *, is_new: bool) -> Theme:
    is_positive = scored.opinions["is_positive"][own]
    opinions = {"negative": own[~is_positive], "positive": own[is_positive]}
    issues, requests, quotes = list[Issue](), list[Issue](), {}
    for label, side in opinions.items():
        found, asked = _issues(scored, definition.name, label, side, np.setdiff1d(own, side))
        typical = [issue.quotes[0].position for issue in found[:_QUOTES]]
        typical += list(sampled(side, _QUOTES * (_QUOTES - len(typical))))
        quotes[label] = typical_quotes(scored, np.array(typical, np.intp), _QUOTES)
        issues += found
        requests += asked
    return Theme(
        *(definition.name, definition.terms, definition.hidden, definition.general),
        rival=definition.rival,
        is_new=is_new,
        opinions=opinions,
        rows={label: scored.rows_of(side) for label, side in opinions.items()},
        phrases={label: dict(_phrases(scored, side)) for label, side in opinions.items()},
        quotes=quotes,
        issues=tuple(sorted(issues, key=lambda issue: -issue.reviews)),
        requests=tuple(sorted(requests, key=lambda issue: -issue.reviews)),
    )


def _issues(
    scored: ScoredTexts, theme: str, label: str, side: Positions, other_side: Positions
) -> tuple[list[Issue], list[Issue]]:
    """Return the issues of one side of a theme, and its requests. No two have the same name."""
    groups = list(_groups(scored, label, side))
    issues, requests, names = [], [], set[str]()
    named = names_for(scored, [group.typical for group in groups], other_side)
    for group, candidates in zip(groups, named, strict=True):
        name = next((x for x in candidates if x not in names), f"{candidates[0]} ({len(names)})")
        names.add(name)
        quotes = typical_quotes(scored, bearing_out(scored, group.typical, name), _QUOTES)
        rows, strength = scored.rows_of(group.opinions), _strength(scored, group.opinions)
        issue = Issue(name, theme, group.kind, group.opinions, rows, strength, quotes)
        issues += [issue] * group.is_issue
        requests += [issue] * (group.kind == "request")
    return sorted(issues, key=lambda found: -found.reviews), requests


class _Group(NamedTuple):
    kind: str
    opinions: Positions
    typical: Positions
    is_issue: bool  # or else it is only the requests within an issue, or a request by itself


def _groups(scored: ScoredTexts, label: str, side: Positions) -> Iterator[_Group]:
    is_request, clusters = scored.opinions["is_request"], find_issues(scored, side)
    for opinions, typical in clusters:
        asking, typical_asking = opinions[is_request[opinions]], typical[is_request[typical]]
        if 2 * len(asking) > len(opinions) and len(typical_asking):
            yield _Group("request", opinions, typical_asking, True)
            continue
        yield _Group("praise" if label == "positive" else "complaint", opinions, typical, True)
        if len(typical_asking):
            yield _Group("request", asking, typical_asking, False)
    in_issues = np.concatenate([side[:0], *(cluster.opinions for cluster in clusters)])
    for at in sampled(np.setdiff1d(side[is_request[side]], in_issues), _PHRASES)[:, None]:
        yield _Group("request", at, at, False)


def _strength(scored: ScoredTexts, opinions: Positions) -> float:
    """Each review counts once, with its strongest opinion."""
    records = scored.opinions[opinions]
    strengths = np.abs(records["strength"])
    _, firsts = np.unique(records["row"], return_index=True)
    return float(np.maximum.reduceat(strengths, firsts).mean())


def _phrases(scored: ScoredTexts, opinions: Positions) -> Iterator[tuple[str, int]]:
    _, once_a_review = np.unique(scored.opinions[["row", "wording"]][opinions], return_index=True)
    own = opinions[once_a_review]
    wordings = scored.opinions["wording"][own]
    _, firsts, counts = np.unique(wordings, return_index=True, return_counts=True)
    commonest = np.lexsort((firsts, -counts))[:_PHRASES]
    examples = scored.read(own[firsts[commonest]])
    for (text, opinion), count in zip(examples, counts[commonest], strict=True):
        if (wording := plain(opinion.wording(text))) not in FUNCTION_WORDS:
            yield wording, int(count)


def subjects(themes: Sequence[Theme]) -> list[Theme]:
    """Return the themes that an owner can act on."""
    return [theme for theme in themes if not (theme.general or theme.hidden or theme.rival)]
