"""What a sentence's own words say of its part in a review."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from semtree.core.grammar import Grammar

_LONGEST_DENIAL = 4  # words, with the closing mark
# All that a negator does to an opinion. Irrealis may reverse one too, but may also void it.
_NEGATION = {("negative", "positive"), ("positive", "negative")}


class Cues(NamedTuple):
    """The last values of a sentence's summary."""

    turns: bool  # it opens with a word of contrast, such as "however"
    asks: bool
    denies: bool  # it is little more than a negator: "None.", "Not at all."


class CueWords:
    """Finds cues by the words of a grammar's operators, which it knows by what their rules do."""

    def __init__(self, grammar: Grammar) -> None:
        rules = [rule for rule in grammar.binary if rule.left in grammar.operators]
        raising = {r.left for r in rules if grammar.labels[r.parent].strength == "raised"}
        effects: defaultdict[str, set[tuple[str, str]]] = defaultdict(set)
        for rule in rules:
            if (operand := grammar.polarity(rule.right)) != "neutral":
                effects[rule.left].add((operand, grammar.polarity(rule.parent)))
        negators = {operator for operator, own in effects.items() if own == _NEGATION}
        self._turning = {w for w, own in grammar.listed_roles.items() if raising.intersection(own)}
        self._denying = {w for w, role in grammar.usual_roles.items() if role in negators}

    def of(self, forms: Sequence[str]) -> Cues:
        denies = len(forms) <= _LONGEST_DENIAL and not self._denying.isdisjoint(forms)
        return Cues(forms[0] in self._turning, forms[-1] == "?", denies)
