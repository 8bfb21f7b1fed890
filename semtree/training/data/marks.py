"""Turn marked opinions, and sentences with only a verdict, into what is known of their trees."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from semtree.core.grammar import CLASSES, Grammar
from semtree.core.parse import Span
from semtree.core.phrases import ListedPhrases
from semtree.corpora.opinions import Mark, MarkedSentence
from semtree.models.semantic.edits import Pin
from semtree.training.data.constructions import Constructions, Labels
from semtree.training.data.examples import Example, OpinionTarget, Sentence
from semtree.training.data.opinion_words import OpinionWords
from semtree.util.errors import SemtreeError

_NEEDED = ("P", "N", "O", "D", "I", "+", "-", "S", "M", "T", "E", "W", "C", "A", "G", "B")
_REACH = 6  # words before an unknown word in which an operator may act on it


def is_wide(grammar: Grammar) -> bool:
    """Whether a grammar has the wide one's labels, which marks and its templates teach."""
    return set(_NEEDED) <= set(grammar.labels)


class Annotator:
    def __init__(self, grammar: Grammar, words: OpinionWords) -> None:
        if not is_wide(grammar):
            raise SemtreeError(f"marked opinions need the wide grammar, not {grammar.name}")
        self.grammar, self.words, self.phrases = grammar, words, ListedPhrases(grammar)
        self._not_polar = tuple(x for x in grammar.roles if grammar.polarity(x) == "neutral")

    def example(self, marked: MarkedSentence) -> Example | None:
        """Return None for a sentence without marks, unless it is safely neutral."""
        forms, marks, alone = marked
        polar = [mark for mark in marks if mark.polarity != "neutral"]
        if not polar:
            loaded = any(f in self.words.polarity or f in ("!", "not", "n't", "no") for f in forms)
            if marks or not alone or loaded:
                return None
            return Example((Sentence(forms),), CLASSES.index("neutral"))
        targets = frozenset(at for mark in marks if mark.target for at in range(*mark.target))
        spans = {at for mark in marks if mark.words for at in range(*mark.words)}
        reader = Constructions(
            forms, self.grammar, self.phrases, self.words.polarity, targets - spans
        )
        labels, groups, unknown = self._read(reader, marks)
        label, riser = _verdict(reader, polar)
        labels = reader.with_degree(labels) | riser
        if not all(mark.words for mark in polar):  # the opinion may lie in any other words
            unknown |= set(range(len(forms)))
        unknown |= {at for at, form in enumerate(forms) if form in self.words.likely} - targets
        pins = (*self._leaves(reader, labels, unknown, targets), *joined_words(reader, labels))
        sentence = Sentence(
            forms, pins=pins, groups=tuple(groups), targets=_targets(polar, labels), annotated=True
        )
        return Example((sentence,), label)

    def with_plain_words(self, example: Example) -> Example:
        """Where only the verdict is known, a topic word must not be made to carry it.

        Nor may a word such as "great" be hidden because it speaks against a polar verdict.
        """
        sentences = []
        for sentence in example.sentences:
            pins = {}
            for at, form in enumerate(sentence.forms):
                if form in self.words.plain:
                    pins[at, at + 1] = Pin(at, at + 1, self._not_polar)
                elif form in self.words.certain and example.label != CLASSES.index("neutral"):
                    pins[at, at + 1] = Pin(at, at + 1, self._shown(form))
            pins |= {(pin.start, pin.end): pin for pin in sentence.pins}
            sentences.append(replace(sentence, pins=tuple(pins.values()), annotated=True))
        return replace(example, sentences=tuple(sentences))

    def _shown(self, form: str) -> tuple[str, ...]:
        """The labels of a polar word that is not hidden."""
        listed = self.grammar.listed_roles.get(form, ())
        return self.grammar.plain[self.words.polarity[form]], *listed

    def _read(
        self, reader: Constructions, marks: Sequence[Mark]
    ) -> tuple[Labels, list[Span], set[int]]:
        """Return the words' labels, the span of each opinion, and the words that stay unknown."""
        labels: Labels = {}
        groups: list[Span] = []
        unknown: set[int] = set()
        for span, polarity in sorted({m.words: m.polarity for m in marks if m.words}.items()):
            found = None if polarity == "neutral" else reader.read(span, polarity)
            if not found or any(labels.get(at, label) != label for at, label in found.items()):
                unknown.update(range(max(0, span[0] - 2), span[1]))
                continue
            labels |= found
            unknown.update(at for at in range(*span) if reader.polarities[at] == polarity)
            start, end = min(found), max(found) + 1
            while groups and start < groups[-1][1]:  # one operator serves several marks
                earlier = groups.pop()
                start, end = min(start, earlier[0]), max(end, earlier[1])
            groups.append((start, end))
        return labels, groups, unknown

    def _leaves(
        self, reader: Constructions, labels: Labels, unknown: set[int], targets: frozenset[int]
    ) -> Iterator[Pin]:
        grammar, open_words = self.grammar, unknown - labels.keys()
        for at, form in enumerate(reader.forms):
            if at in labels:
                yield Pin(at, at + 1, (labels[at],))
            elif at in open_words:
                if at in targets or form in self.words.plain:
                    yield Pin(at, at + 1, self._not_polar)
            else:
                near = open_words.intersection(range(at + 1, at + _REACH))
                able = (x for x in grammar.operators if reader.can_be(at, x))
                free = (x for x in able if near or grammar.labels[x].scope == "following")
                yield Pin(at, at + 1, (grammar.neutral, *free))


def joined_words(reader: Constructions, labels: Mapping[int, str]) -> Iterator[Pin]:
    """Yield a node for each expression, and for each acting operator of several words."""
    for at, phrase in reader.phrases.items():
        if labels.get(at) == phrase.role != reader.grammar.neutral:
            yield Pin(phrase.start, phrase.end, (phrase.role,))
    for label, run in groupby(range(len(reader.forms)), labels.get):
        places = list(run)
        if label in ("G", "B") and len(places) <= 6:
            yield Pin(places[0], places[-1] + 1, ("P" if label == "G" else "N",))


def _verdict(reader: Constructions, marks: Sequence[Mark]) -> tuple[int | None, Labels]:
    """Marks that agree give the verdict. Where they do not, those after a "but" may."""
    polarities = {mark.polarity for mark in marks}
    if len(polarities) == 1:
        return CLASSES.index(marks[0].polarity), {}
    turns = [at for at, form in enumerate(reader.forms) if form == "but" and reader.can_be(at, "+")]
    if len(turns) == 1 and all(mark.words for mark in marks):
        after = {mark.polarity for mark in marks if mark.words and mark.words[0] > turns[0]}
        if len(after) == 1 and not any(m.words and turns[0] in range(*m.words) for m in marks):
            return CLASSES.index(after.pop()), {turns[0]: "+"}
    return None, {}


def _targets(marks: Sequence[Mark], labels: Labels) -> tuple[OpinionTarget, ...]:
    targets: dict[Span, set[int]] = {}
    for mark in marks:
        if mark.words:
            targets.setdefault(mark.words, set()).update(range(*mark.target or (0, 0)))
    return tuple(
        OpinionTarget(
            tuple(at for at in range(*span) if at in labels) or tuple(range(*span)),
            tuple(sorted(words)),
        )
        for span, words in targets.items()
    )
