"""The opinions that the theme encoder is tuned on, each with its theme and perhaps its issue."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.core.passages import Passage
from semtree.corpora import marks
from semtree.corpora.reading import Corpora
from semtree.nn.theme_encoder import KnownNames
from semtree.text import segment

_UNSEEN = ("tyres", "social_app")  # the domains of `feedback/` that have no training part
# Courses are left out, so that one domain that people coded stays unseen.
_CATEGORISED = (*marks.SCORED_FILES, "oats_amazon_ff", "oats_hotels")
# The entities of those corpora's categories that are the thing under review as a whole.
_WHOLE = {"book", "hotel", "laptop", "restaurant", "amazon", "content"}
_WHOLE |= {"clothing", "shoes", "top", "bottom", "socks"}
_THEMES_OF_ANY_ENTITY = {"prices": "price", "price": "price", "cleanliness": "cleanliness"}
_PLAIN_NAMES = {
    "design features": "design",
    "operation performance": "performance",
    "style options": "variety",
    "food drinks": "food and drink",
    "room amenities": "rooms",
    "looking": "appearance",
    "fans&cooling": "cooling",
    "multimedia devices": "speakers and camera",
    "shipment": "shipping",
}
_NO_THEME = {"", "none", "out of scope", "miscellaneous", "misc", "polarity", "pair", "derivatives"}
_FEWEST_OPINIONS = 5  # of a theme
_COMMON_ISSUE = 3  # opinions
_SHARED_ISSUES = 0.15  # two themes whose issues overlap by this share are one under two names


class ThemedOpinion(NamedTuple):
    passage: Passage
    theme: str
    issue: str | None = None
    polarity: str | None = None


class Domain:
    """One corpus. Themes are only compared within it, as a report compares them within a file."""

    def __init__(self, examples: Iterable[ThemedOpinion]) -> None:
        by_theme: defaultdict[str, list[ThemedOpinion]] = defaultdict(list)
        for example in examples:
            by_theme[example.theme].append(example)
        self.by_theme = {t: own for t, own in by_theme.items() if len(own) >= _FEWEST_OPINIONS}
        self.themes = list(self.by_theme)
        sentences: defaultdict[str, list[ThemedOpinion]] = defaultdict(list)
        for own in self.by_theme.values():
            for example in own:
                sentences[example.passage.quote].append(example)
        self.sentences = list(sentences.values())
        # A sentence of a rare theme is drawn more often than its share.
        weights = np.array(
            [max(len(by_theme[e.theme]) ** -0.5 for e in own) for own in self.sentences]
        )
        self.chances = weights / weights.sum()
        self.synonyms = self._synonyms()

    def _synonyms(self) -> NDArray[np.bool_]:
        """Return [theme, theme]: whether two are the same, as "crew" and "cabin crew" are."""
        shares = [
            Counter(
                {
                    issue: n / len(own)
                    for issue, n in Counter(e.issue for e in own if e.issue).items()
                }
            )
            for own in self.by_theme.values()
        ]
        return np.array(
            [[a is b or (a & b).total() >= _SHARED_ISSUES for a in shares] for b in shares]
        )


def known_names(domains: Sequence[Domain]) -> KnownNames:
    examples = [e for domain in domains for sentence in domain.sentences for e in sentence]
    issues = {}
    for polarity in ("negative", "positive"):
        counts = Counter(e.issue for e in examples if e.issue and e.polarity == polarity)
        issues[polarity] = sorted(name for name in counts if counts[name] >= _COMMON_ISSUE)
    return KnownNames(Counter(sorted(name for d in domains for name in d.themes)), issues)


def training_domains(corpora: Corpora) -> list[Domain]:
    """Read the training parts of `feedback/`, and of those of `opinions/` that have categories."""
    feedback = map(feedback_examples, marks.feedback_domains(corpora, "train").values())
    categorised = (categorised_examples(corpora, f"{name}_train") for name in _CATEGORISED)
    return [Domain(examples) for examples in (*feedback, *categorised)]


def development_domains(corpora: Corpora) -> list[Domain]:
    rows = marks.feedback_domains(corpora, "dev")
    return [Domain(feedback_examples(rows[name])) for name in _UNSEEN]


def feedback_examples(rows: Iterable[dict[str, Any]]) -> Iterator[ThemedOpinion]:
    for row in rows:
        themed = [mark for mark in marks.feedback_marks(row) if mark.theme]
        sentences = segment(row["text"]).sentences if themed else ()
        for mark in themed:
            first, last = mark.span
            touched = [s for s in sentences if s[0].start < last and first < s[-1].end]
            around = min(first, touched[0][0].start), max(last, touched[-1][-1].end)
            passage = Passage.within(row["text"], around, mark.span, mark.target)
            yield ThemedOpinion(passage, mark.theme or "", mark.issue, mark.polarity)


def categorised_examples(corpora: Corpora, name: str) -> Iterator[ThemedOpinion]:
    whole = _WHOLE | {"food"} if "amazon_ff" in name else _WHOLE
    for row in corpora.records(f"opinions/{name}", "text", "opinions"):
        for mark in marks.peoples_marks(row):
            if (theme := _theme_of(mark.theme or "", whole)) not in _NO_THEME:
                opinion = None if mark.span == marks.IMPLIED else mark.span
                yield ThemedOpinion(Passage(row["text"], opinion, mark.target), theme)


def _theme_of(category: str, whole: set[str]) -> str:
    """Return the heading that an analyst would give a category such as "Rooms#Comfort"."""
    entity, _, attribute = category.lower().replace("#", " ").partition(" ")
    name = _THEMES_OF_ANY_ENTITY.get(attribute) or (attribute if entity in whole else entity)
    name = name.replace("_", " ")
    return _PLAIN_NAMES.get(name, name)
