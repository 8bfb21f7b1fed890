"""Which role each word of a mark has in the `feedback` grammar. The brackets stay latent."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from math import prod

from semtree.core.grammar.definition import OPPOSITE, Grammar
from semtree.core.parse import Span
from semtree.core.phrases import ListedPhrases
from semtree.models.semantic.edits import Pin

_EXPRESSION = {"positive": "G", "negative": "B"}
_EVENT = {"positive": "V", "negative": "U"}
_LONGEST = 12  # words of an expression, an event or a demand
_STOPS = (".", "?", "!")
_PAUSES = (*_STOPS, "...", ",", ";", ":", "-", "--", "but", "and")
_COMPARATIVES = ("better", "worse", "more", "less", "than", "best", "instead")
_BEFORE_A_NOUN = ("the", "a", "an", "my", "our", "your", "his", "her", "their", "other", "old")
_FILLERS = ("it", "just", "also", "still", "even", "all", "any", "some", "there", "so", "can")


class NoTree(Exception):
    """The grammar cannot say what a mark says, so its words stay unknown."""


@dataclass
class Roles:
    """The words of one opinion that are not neutral, in runs that each form a node."""

    runs: list[tuple[Span, str]] = field(default_factory=list)  # with the role of their words
    nodes: list[Pin] = field(default_factory=list)  # larger nodes that its tree must have

    def __add__(self, other: "Roles") -> "Roles":
        return Roles(self.runs + other.runs, self.nodes + other.nodes)

    @property
    def span(self) -> Span:
        return min(run[0] for run, _ in self.runs), max(run[1] for run, _ in self.runs)


def _run(words: Sequence[int], role: str) -> Roles:
    if not words:
        raise NoTree
    return Roles([((words[0], words[-1] + 1), role)])


class RoleFinder:
    """Finds roles in one sentence. `lexicon` has the usual polarity of polar words."""

    def __init__(
        self,
        forms: Sequence[str],
        grammar: Grammar,
        phrases: ListedPhrases,
        lexicon: Mapping[str, str],
    ) -> None:
        self.forms, self.grammar, self.lexicon = forms, grammar, lexicon
        self.phrases = phrases.find(forms)

    def opinion(self, words: range, operators: Sequence[range], polarity: str, kind: str) -> Roles:
        """Return the roles of an opinion or an event. Its polarity is after its operators."""
        if pause := self._before_reply(words, operators):
            view, reply = range(words.start, pause), range(pause + 1, words.stop)
            denied = bool(operators) and operators[-1].start > pause
            said = self._view(view, OPPOSITE[polarity] if denied else polarity, kind)
            if denied:
                return said + _run(self._unbroken(operators[-1], "K"), "K")
            return said + _run(self._unbroken(reply, "Y"), "Y")
        if not operators:
            return self._operand(words, polarity, kind)
        if len(operators) > 1:
            raise NoTree
        role = self._reversing_role(operators[0], words)
        own = self.operator_words(operators[0], role)
        before, after = range(words.start, operators[0].start), range(own[-1] + 1, words.stop)
        if role == "T":
            return _run(own[-1:], role) + self._excess(after)
        if role == "D" and kind == "event" and polarity == "negative":
            return _run(own, role) + self._scope(words, own)
        opposite = OPPOSITE[polarity]
        sides = range(operators[0].stop, words.stop), before
        operand = max(sides, key=lambda x: (bool(self._polar(x, opposite)), bool(self._content(x))))
        return _run(own, role) + self._operand(operand, opposite, kind)

    def request(self, words: range, operators: Sequence[range]) -> Roles:
        if not operators:
            return _run(self._unbroken(words), "R")
        own = self.operator_words(operators[0], "W")
        return _run(own, "W") + self._scope(words, own)

    def aside(
        self,
        words: range,
        operators: Sequence[range],
        polarity: str,
        free: range,
        subject: range,
        *,
        is_name: bool,
    ) -> Roles:
        """`free` is the mark with the unmarked words around it, where the reason may stand.

        `subject` is what the words are about instead, if the mark says so.
        """
        cues = [x for x in operators if not self._listed(x, "D") and not self._listed(x, "T")]
        asked = next((at for at in range(words.stop - 1, free.stop) if self.forms[at] == "?"), None)
        if asked is not None and not (cues and self._content(cues[0])):
            question = range(words.start, min(asked, words.stop))
            return self._view(question, polarity) + _run([asked], "Q")
        if cues:
            role = next((x for x in "HFI" if self._listed(cues[0], x)), None)
            role = role or ("H" if self._content(cues[0]) else "F")
            sides = range(cues[0].stop, words.stop), range(words.start, cues[0].start)
            said = max(sides, key=lambda x: (bool(self._polar(x, polarity)), len(self._content(x))))
            return _run(self.operator_words(cues[0], role), role) + self._view(said, polarity)
        if is_name:
            at = (self._polar(words, polarity) or words)[0]
            rest = range(at + 1, words.stop) or range(words.start, at)
            return _run([at], self.grammar.plain[polarity]) + _run(self._unbroken(rest, "L"), "L")
        view = self._view(words, polarity)
        start, end = view.span
        if subject and subject[-1] in free and not start <= subject[-1] < end:
            return view + _run(subject[-1:], "J")
        near = self._content([*range(end, free.stop)[:6], *range(free.start, start)[:-7:-1]])
        subjects = (at for at in near if self.forms[at] not in self.lexicon)

        def remoteness(at: int) -> tuple[bool, bool, int]:
            named = at > 0 and self.forms[at - 1] in _BEFORE_A_NOUN
            return not named, at not in words, max(at - end, start - at)

        return view + _run(sorted(subjects, key=remoteness)[:1], "J")

    def scale(self, roles: Roles) -> float:
        """Return the factor by which the operators scale the strength of the other words."""
        in_scope = any(role == "A" for _, role in roles.runs)
        return prod(
            self.grammar.labels[role].scale_of(" ".join(self.forms[start:end]))
            for (start, end), role in roles.runs
            if not in_scope
        )

    def operator_words(self, words: range, role: str) -> Sequence[int]:
        """Of the words that were marked as an operator, return those that the grammar lists."""
        for start, end, label in self.phrases:
            if label == role and start < words.stop and words.start < end <= words.stop:
                return range(max(start, words.start), end)
        if listed := self._listed(words, role):
            return range(listed[0], listed[-1] + 1)[: self.grammar.labels[role].widest]
        return self._unbroken(words, role)

    def degree_words(self, before: int, first: int) -> Roles:
        """Return the degree words that stand just before a word, back to the position `first`."""
        starts = {end: start for start, end, role in self.phrases if role == "M"}
        start = starts.get(before, before - 1)
        if start < first or not (before in starts or self._listed([start], "M")):
            return Roles()
        return _run(range(start, before), "M") + self.degree_words(start, first)

    def _before_reply(self, words: range, operators: Sequence[range]) -> int | None:
        """Return the mark that ends a question or a view, if the words go on to answer it."""
        if operators and operators[-1].stop == words.stop:
            near = range(words.start + 1, operators[-1].start)[-3:]
            if pauses := [at for at in near if self.forms[at] in _PAUSES]:
                return pauses[-1]
        return next((at for at in words[-2:0:-1] if self.forms[at] in _STOPS), None)

    def _reversing_role(self, operator: range, words: range) -> str:
        for start, end, role in self.phrases:
            if role in "DIC" and start in operator and end - 1 in operator:
                return role
        for role in "DISC" if len(operator) > 1 else "DTISC":
            if self._listed(operator, role):
                return role
        if self.forms[operator[-1]] == "too":
            return "T"
        if self._listed(operator, "F") or self._listed(operator, "H"):
            return "I"
        rest = (self.forms[at] for at in words if at not in operator)
        compares = any(form in _COMPARATIVES or form.endswith(("per", "ier")) for form in rest)
        return "C" if compares or not self._content(operator) else "D"

    def _view(self, words: range, polarity: str, kind: str = "opinion") -> Roles:
        """What is asked or reported. Its own operators are not marked, so a negator counts."""
        reporting = self._listed(words[:-1], "H") + self._listed(words[:-1], "F")
        if reporting and self._content(rest := range(max(reporting) + 1, words.stop)):
            words = rest
        if not self._polar(words, polarity):
            for at in words[:-1]:
                if self.grammar.usual_roles.get(self.forms[at]) == "D":
                    return self.opinion(range(at, words.stop), [range(at, at + 1)], polarity, kind)
        return self._operand(words, polarity, kind)

    def _operand(self, words: range, polarity: str, kind: str) -> Roles:
        """Return words that have a polarity by themselves: an event, polar words or an idiom."""
        content, plain = self._content(words), self.grammar.plain[polarity]
        if not content:
            content = [at for at in words if self.forms[at] not in self.grammar.neutral_words][-1:]
        if not content:
            raise NoTree
        if kind == "event":
            return _run(self._unbroken(range(content[0], words.stop)), _EVENT[polarity])
        forms = [self.forms[at] for at in words]
        if polarity == "negative" and "too" in forms[:-1]:
            at = words[forms.index("too")]
            return _run([at], "T") + self._excess(range(at + 1, words.stop))
        if polar := self._polar(words, polarity) or content[: len(content) == 1]:
            found = Roles()
            for at, earlier in zip(polar, [words.start - 1, *polar], strict=False):
                found += _run([at], plain) + self.degree_words(at, earlier + 1)
            return found + Roles(nodes=[Pin(*found.span)] * (len(polar) > 1))
        if polarity == "positive" and forms[-1] == "enough" and len(forms) > 1:
            return _run([words[-2]], "A") + _run([words[-1]], "E")
        run = self._unbroken(range(content[0], words.stop))
        role = _EXPRESSION[polarity] if len(run) > 1 else plain
        return _run(run, role) + self.degree_words(run[0], words.start)

    def _excess(self, words: range) -> Roles:
        if words and (polarity := self.lexicon.get(self.forms[words[0]])):
            return _run(words[:1], self.grammar.plain[polarity])
        return self._scope(words, [words.start - 1])

    def _scope(self, words: range, operator: Sequence[int]) -> Roles:
        """Return the words next to an operator that it says are missing or wished for."""
        after, before = range(operator[-1] + 1, words.stop), range(words.start, operator[0])
        side = after if self._content(after) or not self._content(before) else before[::-1]
        run = next(self._between_breaks(side), [])[: self.grammar.labels["A"].widest]
        return _run(sorted(run) if run and run[0] == side[0] else [], "A")

    def _unbroken(self, words: range, role: str | None = None) -> Sequence[int]:
        """Return the longest run without a clause break, cut to what the role can span."""
        if not (longest := max(self._between_breaks(words), key=len, default=[])):
            raise NoTree
        return longest[: self.grammar.labels[role].widest if role else _LONGEST]

    def _between_breaks(self, words: range) -> Iterator[list[int]]:
        runs = groupby(words, lambda at: self.forms[at] in self.grammar.clause_breaks)
        return (list(run) for is_break, run in runs if not is_break)

    def _listed(self, words: Sequence[int], role: str) -> list[int]:
        return [at for at in words if role in self.grammar.listed_roles.get(self.forms[at], ())]

    def _content(self, words: Sequence[int]) -> list[int]:
        """Leave out function words, marks, and degree words that have something to modify."""
        modifiers = {*self._listed(words[:-1], "M")}
        for start, end, role in self.phrases:
            modifiers.update(range(start, end) if role == "M" and end in words else ())
        return [
            at
            for at in words
            if at not in modifiers
            and (form := self.forms[at]) not in _FILLERS
            and form not in self.grammar.clause_breaks
            and self.grammar.usual_roles.get(form, "D") == "D"
        ]

    def _polar(self, words: Sequence[int], polarity: str) -> list[int]:
        return [at for at in self._content(words) if self.lexicon.get(self.forms[at]) == polarity]
