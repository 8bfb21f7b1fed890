"""Work out which construction of the wide grammar gives a marked opinion its polarity.

A mark says only which words are the opinion, and whether it is praise. The operators and the polar
words among them show why: "not clean" is a negation, "no lift" an absence, "fell off" an
expression. The symbols here are those of the wide grammar.
"""

from collections.abc import Mapping, Sequence

from semtree.core.grammar import OPPOSITE, Grammar
from semtree.core.matches import Match
from semtree.core.parse import Span
from semtree.core.phrases import ListedPhrases

Labels = dict[int, str]  # of the words that are not neutral, by position

_REVERSING = ("D", "W", "T", "I", "S", "C")  # a word that could be several is tried in this order
_DETERMINERS = frozenset(("no", "without", "zero", "never", "w/o"))
PARTICLES = frozenset(("out", "off", "up", "down", "away", "back", "over", "apart", "again"))
_LONGEST = 6  # words in an expression, or in an operator's scope
_LONGEST_PRAISE = 4
_NEAR, _FAR = 2, 9  # words before a mark in which its operator is sought
_PART = {"positive": "G", "negative": "B"}


class Constructions:
    """Reads the marks of one sentence."""

    def __init__(
        self,
        forms: Sequence[str],
        grammar: Grammar,
        phrases: ListedPhrases,
        polarities: Mapping[str, str],
        targets: frozenset[int] = frozenset(),
    ) -> None:
        self.forms, self.grammar = forms, grammar
        self.phrases = {match.start: match for match in phrases.find(forms)}
        self._in_phrase = {at for m in self.phrases.values() for at in range(m.start, m.end)}
        self.polarities = [
            None if at in targets or at in self._in_phrase else polarities.get(form)
            for at, form in enumerate(forms)
        ]

    def read(self, span: Span, polarity: str) -> Labels | None:
        """Return the labels that explain a mark, or None if no construction fits it."""
        start, end = span
        end += self.can_be(end, "E") is not None
        return self._explained(self._extended(start, end, polarity), end, polarity)

    def can_be(self, at: int, label: str) -> Match | None:
        """Return the operator that begins at a word, if it can have that label."""
        if phrase := self.phrases.get(at):
            return phrase if phrase.role == label else None
        if at in self._in_phrase or not 0 <= at < len(self.forms):
            return None
        listed = self.grammar.listed_roles.get(self.forms[at], ())
        return Match(at, at + 1, label) if label in listed else None

    def ends_clause(self, at: int) -> bool:
        form = self.forms[at]
        return form in self.grammar.clause_breaks or not any(map(str.isalnum, form))

    def _extended(self, start: int, end: int, polarity: str) -> int:
        """A mark may leave out its operator. Return where the opinion really starts."""
        if self._polar(start, end, polarity) and not self.can_be(start - 1, "T"):
            return start
        inside = (self.can_be(at, label) for at in range(start, end) for label in ("D", "W"))
        if any(inside) or (polarity == "negative" and self.can_be(start, "T")):
            return start
        opposed = self._polar(start, end, OPPOSITE[polarity])
        for at in range(start - 1, max(0, start - (_FAR if opposed else _NEAR + 2)) - 1, -1):
            if self.ends_clause(at):
                break
            passed = sum(map(self._has_content, range(at + 1, start)))
            if self.can_be(at, "T") and at == start - 1:
                if polarity == "negative":
                    return at
            elif (
                opposed and any(self.can_be(at, label) for label in _REVERSING if label != "T")
            ) or (passed < _NEAR and self.grammar.usual_roles.get(self.forms[at]) == "D"):
                return at
        return start

    def _explained(self, start: int, end: int, polarity: str) -> Labels | None:
        for at in range(start, end):
            for label in _REVERSING:
                operator = self.can_be(at, label)
                if operator and (operand := self._operand(operator, start, end, polarity)):
                    return operand | {at: label}
        for at in range(start, end):
            if self.can_be(at, "E") and polarity == "positive":
                sides = [(at - 1, at)] * (at > start) + [(at + 1, min(end, at + 3))]
                for side in sides:
                    if operand := self._polar(*side, polarity) or self._in_scope(*side):
                        return operand | {at: "E"}
        return self._without_operator(start, end, polarity)

    def _operand(self, operator: Match, start: int, end: int, polarity: str) -> Labels | None:
        """Return the labels of what an operator acts on, if it can give the mark its polarity."""
        after, opposite, label = operator.end, OPPOSITE[polarity], operator.role
        complaint, opposed = polarity == "negative", self._polar(after, end, opposite)
        if label == "T":
            end = min(max(end, after + 1), after + 2, len(self.forms))
            own = self._polar(after, after + 1, polarity) or self._polar(after, after + 1, opposite)
            return (own or self._in_scope(after, end)) if complaint else None
        if label == "W":
            return (opposed or self._in_scope(after, end)) if complaint else None
        if label == "D":
            for at in range(after, end):
                inner = self.can_be(at, "E" if complaint else "T")
                if inner or (not opposed and self.can_be(at, "D")):
                    return self._explained(after, end, opposite)
        if label in ("S", "C") and not opposed:
            return self._polar(start, operator.start, opposite)
        if opposed or self._polar(start, end, polarity):
            return opposed
        form = self.forms[operator.start]
        if label == "I":
            wishes = complaint and form in ("could", "should")
            negated = any(self.can_be(at, "D") for at in range(after, end))
            return self._in_scope(after, end) if wishes and not negated else None
        if self.grammar.usual_roles.get(form) != "D" and operator.end == operator.start + 1:
            return None
        if complaint:
            return self._in_scope(after, max(end, min(after + 1, len(self.forms))))
        adjective = end - after == 1 and self.forms[operator.start - 1] not in (
            "ca",
            "can",
            "could",
        )
        if adjective or (form in _DETERMINERS and 0 < end - after <= 3):
            return self._without_operator(after, end, opposite)
        return None

    def _without_operator(self, start: int, end: int, polarity: str) -> Labels | None:
        if own := self._polar(start, end, polarity):
            return own
        words = [at for at in range(start, end) if self._has_content(at)]
        if words and self.can_be(words[0], "M") and words[1:]:
            del words[0]
        if len(words) == 1 and self.forms[words[0]] in PARTICLES:
            words.insert(0, max(0, words[0] - 1))
        if len(words) == 1 and end - start <= 2 and words[0] == end - 1:
            known = self.polarities[end - 1] or self.forms[end - 1] in self.grammar.usual_roles
            return None if known else {words[0]: self.grammar.plain[polarity]}
        if not words:
            return None
        last = words[-1] + 1 if words[1:] else end
        first = words[0] if last - words[0] > 1 else start
        if not 2 <= last - first <= _LONGEST or any(map(self.ends_clause, range(first, last))):
            return None
        # Long marks of praise mostly tell what the writer did, and would make any event praise.
        too_long = polarity == "positive" and last - first > _LONGEST_PRAISE
        if too_long or self._in_phrase.intersection(range(first, last)):
            return None
        return dict.fromkeys(range(first, last), _PART[polarity])

    def _polar(self, start: int, end: int, polarity: str) -> Labels:
        """Return the polar words, but for those that only give the next one's degree."""
        found = [at for at in range(start, end) if self.polarities[at : at + 1] == [polarity]]
        degree = {at for at in found if self.can_be(at, "M") and at + 1 < end}
        return {at: self.grammar.plain[polarity] for at in found if at not in degree}

    def _in_scope(self, start: int, end: int) -> Labels:
        end = min(end, start + _LONGEST)
        end = next((at for at in range(start, end) if self.ends_clause(at)), end)
        words = [at for at in range(start, end) if self._has_content(at)]
        if not words or self._in_phrase.intersection(range(start, words[-1] + 1)):
            return {}
        return dict.fromkeys(range(start, words[-1] + 1), "A")

    def _has_content(self, at: int) -> bool:
        return self.forms[at] not in self.grammar.neutral_words and not self.ends_clause(at)

    def with_degree(self, labels: Labels) -> Labels:
        """Add the degree words that stand just before a polar word, an excess or an expression."""
        found = dict(labels)
        for at in range(len(self.forms) - 1, -1, -1):
            degree = None if at in found else self.can_be(at, "M")
            acts = degree and found.get(degree.end) in ("P", "N", "M", "T", "G", "B")
            if degree and acts and found.keys().isdisjoint(range(at, degree.end)):
                found[at] = "M"
        return found
