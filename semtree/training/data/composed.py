"""Composed examples: sentences from the templates, whose trees are known."""

import random
import string
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any, Self

from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.core.matches import Match
from semtree.core.parse import Span
from semtree.core.phrases import ListedPhrases
from semtree.models.semantic.edits import Pin
from semtree.training.data.examples import Example, Sentence, run_pins
from semtree.training.data.mark_roles import RoleFinder
from semtree.training.data.marked import takes_marks

_NEUTRAL_SHARE = 0.14
_EDITED_SHARE = 0.25  # of sentences, in which a lexicon entry gives a word an unusual role
_LEXICON_SHARE = 0.45  # of adjectives, which come from the lexicon and not the templates
_OPPOSITE = {"P": "N", "N": "P", "O": "O"}

Phrases = Mapping[str, Sequence[tuple[str, ...]]]  # by polarity, P or N


@cache
def _templates(*, feedback: bool) -> dict[str, Any]:
    file = files("semtree.training.data") / (
        "templates_feedback.toml" if feedback else "templates.toml"
    )
    return (_templates(feedback=False) if feedback else {}) | tomllib.loads(file.read_text("utf-8"))


@dataclass
class _Draft:
    grammar: Grammar
    wants_entry: bool
    forms: list[str] = field(default_factory=list)
    labels: dict[Span, str] = field(default_factory=dict)
    matches: list[Match] = field(default_factory=list)
    runs: list[tuple[Span, str]] = field(default_factory=list)  # of words that are not neutral

    def add(self, form: str, label: str) -> None:
        self.forms.append(form)
        if label != "?":
            self.labels[len(self.forms) - 1, len(self.forms)] = label
        if label in ("P", "N"):
            self.runs.append(((len(self.forms) - 1, len(self.forms)), label))

    def add_entry(self, form: str, role: str) -> None:
        self.add(form, role)
        self.matches.append(Match(len(self.forms) - 1, len(self.forms), role))
        self.wants_entry = False

    def sentence(self) -> Sentence:
        pins = tuple(
            Pin(i, j, (label,) if j - i == 1 else self.grammar.family(label))
            for (i, j), label in self.labels.items()
        )
        polarity = self.grammar.polarity
        phrases = {span: CLASSES.index(polarity(label)) for span, label in self.labels.items()}
        return Sentence(tuple(self.forms), frozenset(), phrases, pins, tuple(self.matches))


class Composer:
    def __init__(self, grammar: Grammar, adjectives: Phrases, clauses: Phrases, seed: int) -> None:
        self.grammar, self.adjectives, self.clauses = grammar, adjectives, clauses
        self._feedback, self._phrases = takes_marks(grammar), ListedPhrases(grammar)
        self.rng = random.Random(seed)

    @classmethod
    def from_templates(cls, grammar: Grammar, seed: int) -> Self:
        """Return a composer that needs no corpus: its adjectives are the templates' own."""
        own = cls(grammar, {"P": [("good",)], "N": [("bad",)]}, {}, seed)
        adjectives = {x: [(own._adjective(x),) for _ in range(500)] for x in "PN"}
        clauses = {x: [("it", "is", word) for (word,) in adjectives[x]] for x in "PN"}
        return cls(grammar, adjectives, clauses, seed)

    def example(self) -> Example:
        draft = _Draft(self.grammar, wants_entry=self.rng.random() < _EDITED_SHARE)
        label = "O" if self.rng.random() < _NEUTRAL_SHARE else self.rng.choice("PN")
        self._fill("neutral" if label == "O" else "polar", label, draft)
        sentence = self._annotated(draft) if self._feedback else draft.sentence()
        return Example((sentence,), CLASSES.index(self.grammar.polarity(label)))

    def _annotated(self, draft: _Draft) -> Sentence:
        """Add the degree words, and join each operator or expression of several words."""
        finder = RoleFinder(draft.forms, self.grammar, self._phrases, {})
        runs = list(draft.runs)
        for (start, _), role in draft.runs:
            first = start
            while first and draft.labels.get((first - 1, first)) == "O":
                first -= 1
            if role in "PN":
                runs += finder.degree_words(start, first).runs
        own = {pin[:2]: pin for run in runs for pin in run_pins(*run, self.grammar)}
        joined = [span for span in own if span[1] > span[0] + 1]
        # A template's node may cut through one of them, as in "very (P good )".
        kept = (
            pin
            for pin in draft.sentence().pins
            if pin[:2] not in own and not any(i < pin.start < j < pin.end for i, j in joined)
        )
        pins = (*kept, *own.values())
        return Sentence(tuple(draft.forms), pins=pins, matches=tuple(draft.matches), annotated=True)

    def _fill(self, name: str, x: str, draft: _Draft) -> None:
        rng = self.rng
        if name == "clause":
            for form in rng.choice(self.clauses[x]):
                draft.add(form, "?")
        elif name == "nonsense":
            draft.add(self._nonsense(), "O")
        elif name == "muted":
            draft.add_entry(self._unusual_word(rng.choice("PN")), "O")
        elif name == "adjective" and draft.wants_entry and rng.random() < 0.6:
            draft.add_entry(self._unusual_word(_OPPOSITE[x]), x)
        elif name == "adjective" and rng.random() < _LEXICON_SHARE:
            draft.add(rng.choice(self.adjectives[x])[0], x)
        else:
            choices = _templates(feedback=self._feedback)[name]
            self._expand(rng.choice(choices[x] if isinstance(choices, dict) else choices), x, draft)

    def _expand(self, template: str, x: str, draft: _Draft) -> None:
        def resolve(label: str) -> str:
            return {"X": x, "Y": _OPPOSITE[x], "yes": "Y"}.get(label, label)

        opened: list[tuple[int, str]] = []
        for token in template.split():
            if token[0] == "{":
                name, _, label = token.strip("{}").partition(":")
                self._fill(name, resolve(label or "X"), draft)
            elif token[0] == "(":
                opened.append((len(draft.forms), resolve(token[1])))
            elif token == ")":
                start, label = opened.pop()
                draft.labels[start, len(draft.forms)] = label
            else:
                choices, _, label = token.partition("/")
                words = self.rng.choice(choices.split("|")).replace("_", " ").split()
                self._add_words(words, resolve(label or "O"), draft)

    def _add_words(self, words: list[str], label: str, draft: _Draft) -> None:
        """The label goes to the operator among the words, or else to the first."""
        if label in self.grammar.operators and draft.wants_entry and self.rng.random() < 0.1:
            draft.add_entry(self._nonsense(), label)
            return
        if self._feedback and words and label not in ("P", "N", "O", "?"):
            self._add_run(words, label, draft)
            return
        listed = self.grammar.listed_roles if label in self.grammar.operators else {}
        able = [at for at, word in enumerate(words) if label in listed.get(word, ())]
        carrier = able[0] if able else 0
        for at, word in enumerate(words):
            draft.add(word, label if at == carrier or label == "?" else "O")

    def _add_run(self, words: list[str], label: str, draft: _Draft) -> None:
        own: Sequence[int] = range(len(words))
        if label not in ("K", "Y", "L", *self.grammar.parts):
            finder = RoleFinder(words, self.grammar, self._phrases, {})
            own = finder.operator_words(range(len(words)), label)
        draft.runs.append(((len(draft.forms) + own[0], len(draft.forms) + own[-1] + 1), label))
        for at, word in enumerate(words):
            draft.add(word, label if at in own else "O")

    def _unusual_word(self, x: str) -> str:
        """Return nonsense, or an adjective that the model takes to have polarity `x`."""
        if self.rng.random() < 0.2:
            return self._nonsense()
        return self._adjective(x)

    def _adjective(self, x: str) -> str:
        scratch = _Draft(self.grammar, wants_entry=False)
        self._fill("adjective", x, scratch)
        return scratch.forms[0]

    def _nonsense(self) -> str:
        return "".join(self.rng.choices(string.ascii_lowercase, k=self.rng.randint(4, 7)))
