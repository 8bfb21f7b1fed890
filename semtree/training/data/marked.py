"""Marked texts as examples: what the marks say of each sentence's tree."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.core.phrases import ListedPhrases
from semtree.corpora.marks import Characters, Mark, MarkedText
from semtree.models.semantic.edits import Pin
from semtree.text import Word
from semtree.training.data.examples import (
    Example,
    Group,
    KnownOpinion,
    Sentence,
    run_pins,
    words_by_sentence,
)
from semtree.training.data.mark_roles import NoTree, RoleFinder, Roles
from semtree.util.errors import SemtreeError

_PARTICLES = ("out", "off", "up", "down", "away", "over", "back")  # polar only with their verb
_REACH = 4  # words before a mark of people's in which they may have left out its operator


def takes_marks(grammar: Grammar) -> bool:
    """Whether a grammar has the labels of `feedback`, which marks and its templates teach."""
    return set("PNODI+-SMTEWCAGBVURHFQLJKYZ") <= set(grammar.labels)


class MarkReader:
    """`roles` is the role lexicon, whose polar words say which words of an opinion carry it."""

    def __init__(self, grammar: Grammar, roles: Mapping[str, str]) -> None:
        if not takes_marks(grammar):
            raise SemtreeError(f"marked texts need the feedback grammar, not {grammar.name}")
        self._grammar, self._phrases = grammar, ListedPhrases(grammar)
        polar = (word for word, role in roles.items() if role in "PN" and word not in _PARTICLES)
        self._lexicon = {word: grammar.polarity(roles[word]) for word in polar}

    def example(self, marked: MarkedText) -> Example | None:
        if not (sentences := words_by_sentence(marked.text)):
            return None
        verdict = marked.verdict if len(sentences) == 1 else None
        return Example(
            tuple(self._sentence(marked, words, verdict) for words in sentences),
            CLASSES.index(marked.verdict) if marked.verdict else None,
            maybe_neutral=not marked.complete and len(sentences) > 1,
        )

    def _sentence(self, marked: MarkedText, words: Sequence[Word], verdict: str | None) -> Sentence:
        forms = tuple(word.form for word in words)
        finder = RoleFinder(forms, self._grammar, self._phrases, self._lexicon)
        placed = [
            (own, mark)
            for mark in sorted(marked.marks, key=lambda m: m.span)
            if (own := positions_of(mark.span, words))
        ]
        unknown = set() if marked.complete else set(range(len(forms)))
        pins: list[Pin] = []
        groups: list[Group] = []
        opinions: dict[tuple[int, ...], KnownOpinion] = {}
        for at, (own, mark) in enumerate(placed):
            last = placed[at + 1][0].start if at + 1 < len(placed) else len(forms)
            free = range(groups[-1].end if groups else 0, last)
            try:
                roles = self._roles(finder, marked.text, words, mark, free)
            except NoTree:
                unknown.update(own)
                continue
            if not groups or groups[-1].end <= roles.span[0]:
                groups.append(
                    Group(*roles.span, "neutral" if mark.kind == "aside" else mark.polarity)
                )
                pins += roles.nodes
                pins += (pin for run in roles.runs for pin in run_pins(*run, self._grammar))
            elif (
                groups[-1][:2] != roles.span
            ):  # or else it is the same opinion with a second target
                unknown.update(own)
                continue
            self._add_opinion(opinions, finder, roles, mark, positions_of(mark.target, words))
        pins += self._other_words(finder, pins, unknown, groups, verdict)
        if unknown:
            groups = [group._replace(polarity=None) for group in groups]
        known = tuple(opinions.values())
        return Sentence(
            forms, pins=tuple(pins), groups=tuple(groups), opinions=known, annotated=True
        )

    def _roles(
        self, finder: RoleFinder, text: str, words: Sequence[Word], mark: Mark, free: range
    ) -> Roles:
        own = positions_of(mark.span, words)
        if mark.span[1] > words[-1].end + 1 or mark.span[0] < words[0].start - 1:
            raise NoTree  # it goes on in another sentence
        if mark.operators is None:
            return self._without_operators(finder, own, mark.polarity)
        operators = [
            found for span in sorted(mark.operators) if (found := positions_of(span, words))
        ]
        if mark.kind == "request":
            return finder.request(own, operators)
        if mark.kind == "aside":
            is_name = len(own) > 1 and text[slice(*mark.span)].istitle()
            subject = positions_of(mark.target, words)
            return finder.aside(own, operators, mark.polarity, free, subject, is_name=is_name)
        return finder.opinion(own, operators, mark.polarity, mark.kind)

    def _without_operators(self, finder: RoleFinder, own: range, polarity: str) -> Roles:
        """Only a plain case is safe: polar words, with no operator near but a negator inside."""
        usual = [self._grammar.usual_roles.get(form) for form in finder.forms]
        near = [at for at in range(max(0, own.start - _REACH), own.stop) if usual[at] in ("D", "I")]
        if any(at not in own or usual[at] == "I" for at in near):
            raise NoTree
        roles = finder.opinion(own, [range(at, at + 1) for at in near], polarity, "opinion")
        if any(role in self._grammar.parts for _, role in roles.runs) and "too" not in finder.forms:
            raise NoTree
        return roles

    def _add_opinion(
        self,
        opinions: dict[tuple[int, ...], KnownOpinion],
        finder: RoleFinder,
        roles: Roles,
        mark: Mark,
        target: range,
    ) -> None:
        words = tuple(at for span, _ in roles.runs for at in range(*span))
        earlier = opinions[words].target or () if words in opinions else ()
        opinions[words] = KnownOpinion(
            words,
            None if mark.kind == "aside" else (*earlier, *target),
            mark.strength and mark.strength / finder.scale(roles),
        )

    def _other_words(
        self,
        finder: RoleFinder,
        pins: Sequence[Pin],
        unknown: set[int],
        groups: Sequence[Group],
        verdict: str | None,
    ) -> Iterator[Pin]:
        """They are neutral, or words of contrast. A "but" between opposite opinions acts."""
        grammar, forms = self._grammar, finder.forms
        taken = unknown.union(pin.start for pin in pins if pin.end == pin.start + 1)
        own = [group for group in groups if group.polarity != "neutral"]
        turns = [(a, b) for a, b in pairwise(own) if a.polarity != b.polarity]
        acting = None
        if len(turns) == 1 and verdict in (None, own[-1].polarity):
            between = range(turns[0][0].end, turns[0][1].start)
            acting = next((at for at in between if forms[at] in ("but", "however")), None)
        in_phrases = {at: role for i, j, role in finder.phrases for at in range(i, j)}
        for at, form in enumerate(forms):
            if at == acting:
                yield Pin(at, at + 1, ("+",))
            elif at not in taken:
                listed = (*grammar.listed_roles.get(form, ()), in_phrases.get(at))
                contrast = (role for role in "+-" if role in listed)
                yield Pin(at, at + 1, (grammar.neutral, "Z", *contrast))


def positions_of(span: Characters | None, words: Sequence[Word]) -> range:
    """Return the positions of the words that share a character with a span."""
    start, end = span or (0, 0)
    inside = [at for at, word in enumerate(words) if word.start < end and start < word.end]
    return range(inside[0], inside[-1] + 1) if inside else range(0)
