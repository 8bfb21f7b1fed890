"""Count a file's opinions by theme."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.reviews.report.statistics import Estimate, net_sentiment
from semtree.reviews.scoring.results import PlacedOpinion
from semtree.reviews.themes.definitions import Themes
from semtree.reviews.themes.discovery import fewest_reviews, group_terms, new_themes
from semtree.reviews.themes.topics import Topics
from semtree.reviews.themes.words import FUNCTION_WORDS

SIDES = ("negative", "positive")
_READABLE_SENTENCE = range(30, 180)  # characters


class Quote(NamedTuple):
    """An opinion in the review of a row, which is counted from 0."""

    row: int
    opinion: PlacedOpinion


@dataclass(frozen=True, eq=False)
class Theme:
    """A theme with the opinions that count under it."""

    name: str
    terms: tuple[str, ...]
    hidden: bool
    general: bool  # it is the thing under review as a whole
    is_new: bool  # there are saved themes, and this is not one of them
    _topics: Topics = field(repr=False)
    _opinions: NDArray[np.intp] = field(repr=False)  # positions in `_topics`, in order

    def _of(self, label: str | None) -> NDArray[np.intp]:
        if label is None:
            return self._opinions
        return self._opinions[self._topics.is_positive[self._opinions] == (label == "positive")]

    @cached_property
    def rows(self) -> dict[str, NDArray[np.intp]]:
        """The reviews that criticise it and those that praise it. One may do both."""
        return {label: np.unique(self._topics.rows[self._of(label)]) for label in SIDES}

    @cached_property
    def all_rows(self) -> NDArray[np.intp]:
        return np.union1d(*self.rows.values())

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

    def quotes(self, label: str | None = None, row: int | None = None) -> list[Quote]:
        """Return its opinions in the file's order, or only those of one polarity or one row."""
        positions, topics = self._of(label), self._topics
        if row is not None:
            positions = positions[topics.rows[positions] == row]
        rows = topics.rows[positions].tolist()
        return [Quote(r, topics.opinions[at]) for r, at in zip(rows, positions, strict=True)]

    def phrases(self, label: str, most: int = 5) -> list[tuple[str, int]]:
        """Return the commonest wordings of one side, each with its number of reviews."""
        return self._wordings[label].most_common(most)

    def typical_quotes(self, label: str, most: int = 3) -> list[Quote]:
        """Return readable sentences from different reviews, one for each common wording first.

        Reviews with the same verdict come first, since their opinions are the least often misread.
        """
        wordings, texts = self._wordings[label], self._topics.texts
        ranked: list[tuple[tuple[int, ...], str, Quote]] = []
        for quote in self.quotes(label):
            opinion, wording = quote.opinion, self._wording(quote)
            readable = opinion.sentence_end - opinion.sentence_start in _READABLE_SENTENCE
            agrees = self._topics.verdicts[quote.row] == label
            rank = (not agrees, not readable, opinion.target_start is None, -wordings[wording])
            ranked.append((rank, wording, quote))
        ranked.sort(key=lambda item: item[0])
        chosen: dict[int, Quote] = {}
        seen: set[str] = set()
        for repeats_allowed in (False, True):
            for _, wording, quote in ranked:
                if len(chosen) == most:
                    break
                sentence = quote.opinion.sentence(texts[quote.row])
                is_new = quote.row not in chosen and sentence not in seen
                if is_new and (repeats_allowed or wording not in seen):
                    chosen[quote.row] = quote
                    seen |= {wording, sentence}
        return list(chosen.values())

    @cached_property
    def _wordings(self) -> dict[str, Counter[str]]:
        def count(quotes: Iterable[Quote]) -> Counter[str]:
            found = Counter(w for w, _ in dict.fromkeys((self._wording(q), q.row) for q in quotes))
            return Counter({w: count for w, count in found.items() if w not in FUNCTION_WORDS})

        return {label: count(self.quotes(label)) for label in SIDES}

    def _wording(self, quote: Quote) -> str:
        words = quote.opinion.words(self._topics.texts[quote.row])
        return " ".join(words.lower().replace("’", "'").split())


class ThemeCounter:
    """Finds a file's own themes once, and counts it by any saved ones."""

    def __init__(self, topics: Topics) -> None:
        self._topics, self._groups = topics, group_terms(topics)
        self.count = lru_cache(maxsize=2)(self._count)

    def _count(self, saved: Themes) -> list[Theme]:
        """Return the saved themes and any new ones, the most criticised first, the general last.

        New themes take only opinions that no saved theme does, so they change no saved count.
        """
        topics, new = self._topics, new_themes(self._groups, saved)
        first = saved or new
        matches = topics.matches(first.term_keys)
        themes = _counted(topics, first, enumerate(matches), is_new=False)
        if saved and new:
            unmatched = [at for at, keys in enumerate(matches) if not keys]
            rest = zip(unmatched, topics.match(new.term_keys, unmatched), strict=True)
            others = _counted(topics, new, rest, is_new=True)
            themes += [theme for theme in others if theme.reviews >= fewest_reviews(topics)]
        return sorted(themes, key=lambda t: (t.general, -t.negative, -t.positive, t.name))


def _counted(
    topics: Topics, themes: Themes, matches: Iterable[tuple[int, tuple[str, ...]]], *, is_new: bool
) -> list[Theme]:
    opinions: defaultdict[str, list[int]] = defaultdict(list)
    for at, keys in matches:
        for key in keys:
            opinions[themes.theme_of[key]].append(at)
    return [
        Theme(*definition, is_new, topics, np.unique(np.array(opinions[definition.name], np.intp)))
        for definition in themes
    ]
