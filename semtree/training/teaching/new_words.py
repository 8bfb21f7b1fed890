"""Put a word that has a new role into everyday sentences: where its rules apply, and where not."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import cycle, islice, pairwise, takewhile

from semtree.core.grammar.definition import BinaryRule, Polarity
from semtree.core.results.explanation import SentenceExplanation
from semtree.models.semantic.edits import Pin
from semtree.models.semantic.model import Model
from semtree.training.data.examples import Sentence

_REACH = 3  # words, within which an operator may find its operand
_SHORT = 10  # words
_MOST_TRIES = 2_000  # so that a rule which fits no sentence ends the search


class Carrier:
    """A carrier sentence, into which a word can be put, with the untaught model's tree."""

    def __init__(self, forms: tuple[str, ...], reading: SentenceExplanation) -> None:
        self._forms, self._grammar = forms, reading.tree.grammar
        self._nodes = reading.tree.by_words()
        tops = {(opinion.node.start, opinion.node.end) for opinion in reading.opinions}
        self._opinions = {s: n.label for s, n in self._nodes.items() if (n.start, n.end) in tops}

    def with_acting(self, word: str, role: str, rng: random.Random) -> Sentence | None:
        """Put an operator beside an opinion that one of its rules takes, and apply that rule."""
        if not self._operand_classes(role):
            at = rng.randrange(len(self._forms))
            return self._with(word, at, Pin(at, at + 1, (role,)))
        places = [
            (start, end, label, rule)
            for (start, end), label in self._opinions.items()
            for rule in self._rules(role)
            if label in (rule.left, rule.right)
        ]
        if not places:
            return None
        start, end, label, rule = rng.choice(places)
        at, shift = (start, 1) if rule.left == role else (end, 0)
        operand = Pin(start + shift, end + shift, (label,))
        whole = Pin(start, end + 1, (rule.parent,))
        return self._with(word, at, Pin(at, at + 1, (role,)), operand, whole)

    def with_idle(self, word: str, role: str, rng: random.Random) -> Sentence | None:
        """Put an operator where it has nothing to act on, and every word keeps its label.

        That is just before an opinion that its rules do not take, or out of reach of any that they
        do. At the head of a clause, it reaches the whole clause.
        """
        classes, polarity = self._operand_classes(role), self._grammar.polarity
        places = [start for (start, _), x in self._opinions.items() if polarity(x) not in classes]
        anywhere = rng.randrange(len(self._forms))
        clause = self._clause(anywhere)
        reach = len(clause) if anywhere == clause.start else _REACH
        near = range(max(clause.start, anywhere - reach), min(clause.stop, anywhere + reach))
        taken = (span for span, x in self._opinions.items() if polarity(x) in classes)
        places += [anywhere] * all(end <= near.start or near.stop <= start for start, end in taken)
        if not classes or not places:
            return None
        at = rng.choice(places)
        kept = (
            Pin(i + (i >= at), i + (i >= at) + 1, (self._nodes[i, i + 1].label,))
            for i in range(len(self._forms))
        )
        return self._with(word, at, Pin(at, at + 1, (self._grammar.neutral,)), *kept)

    def _with(self, word: str, at: int, *pins: Pin) -> Sentence:
        return Sentence((*self._forms[:at], word, *self._forms[at:]), pins=pins)

    def _rules(self, role: str) -> list[BinaryRule]:
        is_operator = role in self._grammar.operators
        return [r for r in self._grammar.binary if is_operator and role in (r.left, r.right)]

    def _operand_classes(self, role: str) -> set[Polarity]:
        """Return which of "positive" and "negative" an operator acts on."""
        children = (x for rule in self._rules(role) for x in (rule.left, rule.right))
        return {own for own in map(self._grammar.polarity, children) if own != "neutral"}

    def _clause(self, at: int) -> range:
        """Return the positions around `at` that no comma or other mark parts from it."""

        def run(forms: Sequence[str]) -> int:
            return len(list(takewhile(lambda form: form[-1].isalnum(), forms)))

        return range(at - run(self._forms[:at][::-1]), at + run(self._forms[at:]))


def read_carriers(
    model: Model, sentences: Sequence[tuple[str, ...]], rng: random.Random
) -> list[Carrier]:
    """Read the sentences, and short ones joined in pairs: a rule must not cross into a clause."""
    short = [forms for forms in sentences if len(forms) <= _SHORT and forms[-1] == "."]
    joined = [(*first[:-1], ",", "and", *second) for first, second in pairwise(short)]
    every = rng.sample([*sentences, *joined], len(sentences) + len(joined))
    found = model.explain_many(map(list, every))
    return [Carrier(forms, own.sentences[0]) for forms, own in zip(every, found, strict=True)]


Placing = Callable[[Carrier, str, str, random.Random], Sentence | None]


def placements(
    place: Placing, roles: Mapping[str, str], carriers: Sequence[Carrier], rng: random.Random
) -> Iterator[Sentence]:
    """Yield sentences that each hold one of the words of `roles`."""
    for carrier in islice(cycle(carriers), _MOST_TRIES if roles else 0):
        if sentence := place(carrier, *rng.choice(list(roles.items())), rng):
            yield sentence
