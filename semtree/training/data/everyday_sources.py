"""Sources of everyday text: marked opinions, labelled sentences and rated reviews."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any

from semtree.core.grammar import CLASSES, OPPOSITE, Grammar
from semtree.corpora.opinions import TRAINING_FILES, Mark, MarkedSentence, marked_sentences
from semtree.corpora.reading import Corpora
from semtree.models.semantic.edits import Pin
from semtree.training.data.examples import Example, Sentence, sentences_of
from semtree.training.data.marks import Annotator
from semtree.training.data.opinion_words import OpinionWords
from semtree.util.errors import SemtreeError

_LABELLED = {
    "tweets": ("sentences/tweets_train",),
    "hard_sentences": ("sentences/dynasent_r1_test", "extra/dynasent_r1_dev"),
    "review_sentences": ("sentences/restaurants", "sentences/tackstrom"),
    "cebab": ("sentences/cebab",),
}
RATED = ("clothing", "airlines", "social_app", "android_apps")
_LONGEST_SENTENCE = 45  # words; a chart's cost grows with the cube
_MOST_OF_A_RATING = 1_200  # reviews of one domain, so that no rating or domain swamps the rest
_AGREED = 0.7  # the share of an idiom's raters who must give it one polarity
NAMES = (*_LABELLED, "balanced_tweets", "opinions", "complaints", "shifters", "idioms", "ratings")


class EverydaySources:
    def __init__(
        self, corpora: Corpora, grammar: Grammar, roles: Mapping[str, str], longest: int
    ) -> None:
        self.corpora, self.grammar, self.roles, self.longest = corpora, grammar, roles, longest

    def examples(self, name: str) -> list[Example]:
        if name in ("opinions", "complaints"):  # praise is four times as common
            found = iter([e for e in self._opinions if (e.label == 0) == (name == "complaints")])
        elif name in ("shifters", "idioms"):
            found = self._shifters() if name == "shifters" else self._idioms()
        elif name == "balanced_tweets":
            found = _balanced(self._labelled("tweets"))
        else:
            found = self._ratings() if name == "ratings" else self._labelled(name)
        return [e for e in found if all(len(s.forms) <= _LONGEST_SENTENCE for s in e.sentences)]

    @cached_property
    def annotator(self) -> Annotator:
        return Annotator(self.grammar, OpinionWords.count(self.marked, self.roles, self.grammar))

    @cached_property
    def marked(self) -> list[MarkedSentence]:
        names = (f"{name}_train" for name in TRAINING_FILES)
        return [sentence for name in names for sentence in marked_sentences(self.corpora, name)]

    @cached_property
    def _opinions(self) -> list[Example]:
        return list(filter(None, map(self.annotator.example, self.marked)))

    def _labelled(self, name: str) -> Iterator[Example]:
        for file in _LABELLED[name]:
            for row in self.corpora.rows(file):
                # Three stars mostly mean mixed, which the neutral verdict does not.
                if row["label"] in CLASSES and row.get("stars") != 3:
                    yield from _example(row["text"], row["label"])

    def _ratings(self) -> Iterator[Example]:
        for domain in RATED:
            taken: dict[object, int] = {}
            for row in self.corpora.records(f"text/{domain}", "text"):
                stars = stars_of(row)
                room = taken.get(stars, 0) < _MOST_OF_A_RATING
                if stars and stars != 3 and room and 4 <= len(row["text"].split()) <= self.longest:
                    taken[stars] = taken.get(stars, 0) + 1
                    label = "positive" if stars > 3 else "negative"
                    yield from _example(row["text"], label, maybe_neutral=True)

    def _idioms(self) -> Iterator[Example]:
        """Idioms on whose polarity the crowd agrees, each as one marked opinion."""
        heading, *rows = self.corpora.read("lexicons/idioms/slide.tsv", lambda x: x.split("\t"))
        for row in (dict(zip(heading, row, strict=False)) for row in rows):
            for polarity, column in (("positive", "%Pos"), ("negative", "%Neg")):
                if float(row[column]) >= _AGREED:
                    forms = sentences_of(row["Idiom"])[0].forms
                    marks = (Mark(polarity, (0, len(forms)), None),)
                    example = self.annotator.example(MarkedSentence(forms, marks, alone=True))
                    yield from filter(None, [example])

    def _shifters(self) -> Iterator[Example]:
        """Verb phrases in which a listed shifter reverses its noun."""
        for row in self.corpora.rows("sentences/shifter_phrases", "shifter", "noun", "noun_label"):
            if row["shifter"] and row["label"] == OPPOSITE.get(row["noun_label"]) != "neutral":
                forms = sentences_of(row["text"])[0].forms
                stem = re.sub("[ey]$", "", row["noun"])
                nouns = [at for at, form in enumerate(forms) if at and form.startswith(stem)]
                if nouns and "S" in self.grammar.listed_roles.get(forms[0], ()):
                    noun = Pin(nouns[0], nouns[0] + 1, (self.grammar.plain[row["noun_label"]],))
                    sentence = Sentence(forms, pins=(Pin(0, 1, ("S",)), noun), annotated=True)
                    yield Example((sentence,), CLASSES.index(row["label"]))


def _balanced(examples: Iterable[Example]) -> Iterator[Example]:
    """Return as many examples of each class as the rarest has, from all parts of the source."""
    by_class: dict[int | None, list[Example]] = {}
    for example in examples:
        by_class.setdefault(example.label, []).append(example)
    count = min(map(len, by_class.values()))
    return (own[at * len(own) // count] for own in by_class.values() for at in range(count))


def stars_of(row: dict[str, Any]) -> int | None:
    if row.get("part") == "lounge":  # most of these are out of five, whatever the field's name
        return None
    if row.get("rating_of_10"):
        return (int(row["rating_of_10"]) + 1) // 2
    return row.get("stars") or {"negative": 1, "positive": 5}.get(row.get("label", ""))


def _example(text: str, label: str, *, maybe_neutral: bool = False) -> Iterator[Example]:
    with suppress(SemtreeError):  # an empty text
        yield Example(sentences_of(text), CLASSES.index(label), maybe_neutral)
