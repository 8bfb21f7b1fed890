"""The counterexamples of a correction: sentences close to it, whose reading it must not spread to.

A case needs no label. It is rehearsed with the reading that the untaught network gives it.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from semtree.core.grammar.definition import OPPOSITE, Grammar
from semtree.core.results.explanation import Explanation, SentenceExplanation
from semtree.core.results.opinions import Opinion, Target
from semtree.core.results.tree import Node
from semtree.models.semantic.edits import Pin
from semtree.training.data.examples import Sentence
from semtree.training.teaching.fillers import Fillers
from semtree.training.teaching.lessons import Lesson

Case = Callable[[], Sentence]  # gives another variant at each call

_REACH = 4  # words that a case keeps on each side of an opinion
_NEGATOR = "not"


@dataclass(frozen=True)
class Disagreement:
    """Where a sentence's present reading departs from its correction."""

    forms: tuple[str, ...]
    reading: SentenceExplanation
    unmet: list[Pin]  # the pins and brackets that its tree lacks
    overturned: list[Opinion]  # the opinions that those, or the verdict, contradict

    @property
    def grammar(self) -> Grammar:
        return self.reading.tree.grammar

    @property
    def polar_pins(self) -> list[Pin]:
        polarity = self.grammar.polarity
        return [pin for pin in self.unmet if pin.labels and polarity(pin.labels[0]) != "neutral"]

    @property
    def redefined(self) -> list[str]:
        """The words and phrases that are taught a polarity for any context.

        A pin over a negation is not among them: it tells of an exception.
        """
        nodes = self.reading.tree.by_words()
        return [
            " ".join(self.forms[start:end])
            for start, end, _ in self.polar_pins
            if not any(start <= i and j <= end and _reverses(n) for (i, j), n in nodes.items())
        ]

    @property
    def new_operators(self) -> dict[str, str]:
        """The single words that are to become operators, with their roles."""
        single = (pin for pin in self.unmet if pin.labels and pin.end == pin.start + 1)
        roles = {self.forms[pin.start]: pin.labels[0] for pin in single}
        return {word: role for word, role in roles.items() if role in self.grammar.operators}


def disagreements(lesson: Lesson, found: Explanation) -> Iterator[Disagreement]:
    """Yield one for each sentence of a correction. `found` is the untaught model's reading."""
    correction = lesson.correction
    wrong_verdict = correction.verdict not in (None, found.label)
    for sentence, reading in zip(lesson.example.sentences, found.sentences, strict=True):
        nodes = reading.tree.by_words()
        unmet = [
            pin
            for pin in sentence.pins
            if not (node := nodes.get((pin.start, pin.end)))
            or (pin.labels and node.label not in pin.labels)
        ]
        pinned = {at for pin in unmet for at in range(pin.start, pin.end)}
        overturned = [
            opinion
            for opinion in reading.opinions
            if pinned.intersection(_words(reading, opinion))
            or (wrong_verdict and opinion.label != correction.verdict)
        ]
        yield Disagreement(sentence.forms, reading, unmet, overturned)


def counterexamples_of(own: Disagreement, fillers: Fillers) -> Iterator[Case]:
    """Yield the overturned opinions out of their context, and the new ones under a negator."""
    content = {at for at, form in enumerate(own.forms) if not fillers.is_function_word(form)}
    for opinion in own.overturned:
        words, target = _words(own.reading, opinion), _words(own.reading, opinion.target)
        if content - {*words, *target}:  # some context may be why it was overturned
            yield partial(_out_of_context, own.forms, words, target, fillers)
    negator = own.grammar.usual_roles.get(_NEGATOR)
    if negator and negator not in map(own.grammar.usual_roles.get, own.forms):
        yield from (partial(_negated, own, pin, negator) for pin in own.polar_pins)


def context_alone(own: Disagreement, fillers: Fillers) -> Sentence:
    """Replace the disputed words, and some others: the lesson is not about the sentence's style."""
    disputed = {at for pin in own.unmet for at in range(pin.start, pin.end)}
    leaves = own.reading.tree.leaves()
    for opinion in own.overturned:
        disputed.update(at for at in _words(own.reading, opinion) if not leaves[at].is_operator)
    return Sentence(fillers.varied(own.forms, fillers.rng.choice((0.5, 1.0)), disputed))


def _out_of_context(
    forms: Sequence[str], words: Sequence[int], target: Sequence[int], fillers: Fillers
) -> Sentence:
    """From "I can't recommend this dentist enough", make "I can't recommend this hotel"."""
    kept = {*words, *(target if fillers.rng.random() < 0.5 else ())}
    near = range(max(0, words[0] - _REACH), min(len(forms), words[-1] + 1 + _REACH))
    found = (
        forms[at]
        if at in kept or fillers.is_function_word(forms[at])
        else fillers.noun_or_nothing()
        for at in near
    )
    return Sentence(tuple(filter(None, found)))


def _negated(own: Disagreement, pin: Pin, negator: str) -> Sentence:
    """From "the drop is sick" as praise, make "the drop is not sick" as a complaint."""
    start, end, labels = pin
    grammar = own.grammar
    reversed_labels = grammar.family(grammar.plain[OPPOSITE[grammar.polarity(labels[0])]])
    pins = (
        Pin(start, start + 1, (negator,)),
        Pin(start + 1, end + 1, labels),
        Pin(start, end + 1, reversed_labels),
    )
    return Sentence((*own.forms[:start], _NEGATOR, *own.forms[start:]), pins=pins)


def _words(reading: SentenceExplanation, place: Opinion | Target | None) -> list[int]:
    leaves = enumerate(reading.tree.leaves())
    return [at for at, leaf in leaves if place and place.start <= leaf.start < place.end]


def _reverses(node: Node) -> bool:
    polar = [child.polarity for child in node.children if child.polarity != "neutral"]
    return polar == [OPPOSITE[node.polarity]]
