"""The opinions that the theme encoder is tuned on, each with its theme and perhaps its issue."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semtree.corpora.reading import Corpora
from semtree.nn.theme_encoder import Passage

_FEEDBACK = (
    *("airlines", "apps", "books", "constructions", "electronics", "employers", "games"),
    *("kitchen", "restaurants", "rides", "short", "written"),
)
# Courses are left out, so that one domain that people coded stays unseen.
_CATEGORISED = (
    *(f"memd_{name}" for name in ("books", "clothing", "hotel", "laptop", "restaurant")),
    *("oats_amazon_ff", "oats_hotels"),
)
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
_SHARED_ISSUES = 0.15  # two themes whose issues overlap by this share are one under two names
_SENTENCE = re.compile(r"[^\n]+?(?:[.!?]+(?=\s)|$)", re.MULTILINE)


class Example(NamedTuple):
    passage: Passage
    theme: str
    issue: str | None


class Domain:
    """One corpus. Themes are only compared within it, as a report compares them within a file."""

    def __init__(self, examples: Iterable[Example]) -> None:
        by_theme: defaultdict[str, list[Example]] = defaultdict(list)
        for example in examples:
            by_theme[example.theme].append(example)
        self.by_theme = {t: own for t, own in by_theme.items() if len(own) >= _FEWEST_OPINIONS}
        self.themes = list(self.by_theme)
        sentences: defaultdict[str, list[Example]] = defaultdict(list)
        for own in self.by_theme.values():
            for example in own:
                sentences[example.passage.text].append(example)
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


def training_domains(corpora: Corpora) -> list[Domain]:
    """Read the training parts of `feedback/`, and of those of `opinions/` that have categories."""
    feedback = (feedback_examples(corpora, f"{name}_train") for name in _FEEDBACK)
    categorised = (categorised_examples(corpora, f"{name}_train") for name in _CATEGORISED)
    return [Domain(examples) for examples in (*feedback, *categorised)]


def development_domains(corpora: Corpora) -> list[Domain]:
    """Read the two domains of `feedback/` that have no training part."""
    return [Domain(feedback_examples(corpora, f"{name}_dev")) for name in ("tyres", "social_app")]


def feedback_examples(corpora: Corpora, name: str) -> Iterator[Example]:
    for row in corpora.records(f"feedback/{name}", "text", "marks"):
        for mark in row["marks"]:
            if mark["theme"]:
                passage = _in_its_sentence(row["text"], mark["span"], mark["target"])
                yield Example(passage, mark["theme"], mark["issue"])


def categorised_examples(corpora: Corpora, name: str) -> Iterator[Example]:
    whole = _WHOLE | {"food"} if "amazon_ff" in name else _WHOLE
    for row in corpora.records(f"opinions/{name}", "text", "opinions"):
        for mark in row["opinions"]:
            if (theme := _theme_of(mark.get("category") or "", whole)) not in _NO_THEME:
                spans = (span and tuple(span) for span in (mark["opinion"], mark["target"]))
                yield Example(Passage(row["text"], *spans), theme, None)


def _theme_of(category: str, whole: set[str]) -> str:
    """Return the heading that an analyst would give a category such as "Rooms#Comfort"."""
    entity, _, attribute = category.lower().replace("#", " ").partition(" ")
    name = _THEMES_OF_ANY_ENTITY.get(attribute) or (attribute if entity in whole else entity)
    name = name.replace("_", " ")
    return _PLAIN_NAMES.get(name, name)


def _in_its_sentence(text: str, opinion: list[int], target: Any) -> Passage:
    touched = [
        m for m in _SENTENCE.finditer(text) if m.start() < opinion[1] and opinion[0] < m.end()
    ]
    start, end = touched[0].start(), touched[-1].end()
    is_near = target and start <= target[0] and target[1] <= end
    return Passage(
        text[start:end],
        (opinion[0] - start, opinion[1] - start),
        (target[0] - start, target[1] - start) if is_near else None,
    )
