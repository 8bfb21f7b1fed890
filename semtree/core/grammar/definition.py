"""A grammar: its labels, its rules and what they mean. docs/grammar.md describes each field.

A grammar is a value. Everything that depends on the meaning of a label or a rule asks it, so a
label's symbol is only a name.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

Polarity = Literal["negative", "neutral", "positive"]
OpinionKind = Literal["opinion", "event", "request"]
CLASSES: tuple[Polarity, ...] = ("negative", "neutral", "positive")
OPPOSITE: dict[str, Polarity] = {
    "negative": "positive",
    "neutral": "neutral",
    "positive": "negative",
}
# The paper's labels. A model's own are `model.grammar.labels`.
LABELS = ("P", "N", "O", "D", "I", "+", "-", "P+", "N+", "P-", "N-")

# Two kinds of unary rule follow from the labels: a word keeps its role, or is idle.
WORD, CANCELLED = "word", "cancelled"
ARROW = "->"


class _Strict:
    """A base for the values that a file gives: an unknown key is an error."""

    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}


@dataclass(frozen=True)
class Label(_Strict):
    """What a word or a phrase can be."""

    name: str
    polarity: Polarity = "neutral"
    strength: Literal["plain", "raised", "reduced"] = "plain"
    # An operator acts on a neighbour, or is idle. A part means nothing until a rule completes it.
    function: Literal["value", "operator", "part"] = "value"
    # Which words may take it. "content" leaves out the grammar's neutral words.
    words: Literal["none", "content", "any", "non-answers"] | tuple[str, ...] = "none"
    in_context: tuple[str, ...] = ()  # words that may take it too, but mostly have another role
    phrases: tuple[str, ...] = ()  # operators of several words
    unlisted: float | None = None  # if given, any word but a clause break may, with this score
    widest: int | None = None  # in words
    scale: float | None = None  # an operator's factor on the strength of the opinion that it joins
    word_scales: dict[str, float] = field(default_factory=dict)  # where that differs by word
    scope: Literal["either side", "following"] = "either side"
    idle_start: float = 0.0  # the starting score for leaving an operator idle
    aliases: tuple[str, ...] = ()  # other names for it in a lexicon
    meaning: str = ""
    fill: str = "#f1f2f4"
    border: str = "#a5abb4"

    def scale_of(self, words: str) -> float:
        return self.word_scales.get(" ".join(words.lower().split()), self.scale or 1.0)


@dataclass(frozen=True)
class Kind(_Strict):
    """A family of rules with one meaning, such as negation."""

    rules: tuple[str, ...] = ()  # each like "D P -> N", or like "U -> N" for a part that is alone
    opinion: OpinionKind | None = None  # the kind of the opinions that it makes
    mirrored: bool = False  # each rule also holds with positive and negative exchanged
    either_order: bool = False  # and with its children exchanged
    start: float = 0.0  # the score that training starts from
    backward_start: float | None = None  # the same, where the operator follows its operand
    drawn: Literal["as a node", "flattened", "as one word"] = "as a node"  # in a folded tree
    colour: str = "#8a919c"
    says: str = ""  # its sentence of reasoning
    title: str = ""  # the heading of a reason; by default the kind's name
    about: str = ""
    example: str = ""


@dataclass(frozen=True)
class BinaryRule:
    """Two neighbouring phrases make a larger one."""

    left: str
    right: str
    parent: str
    kind: str

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.left, self.right, self.parent

    def __str__(self) -> str:
        return f"{self.left} {self.right} {ARROW} {self.parent}"


@dataclass(frozen=True)
class UnaryRule:
    """The step above every word, which keeps its role, cancels an operator or completes a part."""

    role: str
    parent: str
    kind: str

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.role, self.parent

    def __str__(self) -> str:
        return f"{self.role} {ARROW} {self.parent}"


@dataclass(frozen=True, repr=False)
class Grammar(_Strict):
    """Get one from `model.grammar` or `semtree.read_grammar`, which checks it."""

    name: str
    labels: dict[str, Label]  # by symbol
    kinds: dict[str, Kind]  # by name
    roots: tuple[str, ...]
    neutral_words: tuple[str, ...] = ()  # they never carry sentiment
    neutral_phrases: tuple[str, ...] = ()  # nor do any of their words act, as in "no doubt"
    clause_ends: tuple[str, ...] = ()  # an operator that stands before one closes its clause
    closed_by_any_mark: tuple[str, ...] = ()  # these do so before a comma too
    clause_breaks: tuple[str, ...] = ()  # words that cannot be a part

    def __hash__(self) -> int:
        return hash(self.name)  # hashing every rule would slow each look-up in a cache

    def __repr__(self) -> str:
        return f"<semtree.Grammar {self.name}: {len(self.labels)} labels, {len(self.rules)} rules>"

    @cached_property
    def symbols(self) -> tuple[str, ...]:
        """Every label, in the order of a chart's last axis."""
        return tuple(self.labels)

    @cached_property
    def index(self) -> dict[str, int]:
        return {symbol: at for at, symbol in enumerate(self.symbols)}

    @cached_property
    def roles(self) -> tuple[str, ...]:
        """The labels that a word can have."""
        return tuple(symbol for symbol, label in self.labels.items() if label.words != "none")

    @cached_property
    def role_index(self) -> dict[str, int]:
        return {symbol: at for at, symbol in enumerate(self.roles)}

    @cached_property
    def operators(self) -> tuple[str, ...]:
        return tuple(s for s, label in self.labels.items() if label.function == "operator")

    @cached_property
    def parts(self) -> tuple[str, ...]:
        return tuple(s for s, label in self.labels.items() if label.function == "part")

    @cached_property
    def entry_roles(self) -> tuple[str, ...]:
        """The roles that mean something on a single word, which a lexicon entry can give."""
        return tuple(role for role in self.roles if role not in self.parts)

    @cached_property
    def plain(self) -> dict[str, str]:
        """The symbol of an ordinary word of each class."""
        return {
            self.labels[role].polarity: role
            for role in reversed(self.roles)
            if self.labels[role].function == "value" and self.labels[role].strength == "plain"
        }

    @cached_property
    def neutral(self) -> str:
        return self.plain["neutral"]

    def polarity(self, symbol: str) -> Polarity:
        return self.labels[symbol].polarity

    def family(self, symbol: str) -> tuple[str, ...]:
        """Return a label and, if it is plainly positive or negative, all others of its class."""
        polarity = self.polarity(symbol)
        if polarity == "neutral" or symbol != self.plain[polarity]:
            return (symbol,)
        return (symbol, *(s for s in self.symbols if s != symbol and self.polarity(s) == polarity))

    def mirror(self, symbol: str) -> str:
        """Return the label of the same strength and function with the opposite polarity."""
        own = self.labels[symbol]
        if own.polarity == "neutral":
            return symbol
        wanted = OPPOSITE[own.polarity], own.strength, own.function
        alike = (
            s for s, x in self.labels.items() if (x.polarity, x.strength, x.function) == wanted
        )
        return next(alike, symbol)

    @cached_property
    def binary(self) -> tuple[BinaryRule, ...]:
        return tuple(BinaryRule(*rule) for rule in self._expanded(children=2))

    @cached_property
    def unary(self) -> tuple[UnaryRule, ...]:
        kept = (UnaryRule(role, role, WORD) for role in self.roles)
        idle = (UnaryRule(role, self.neutral, CANCELLED) for role in self.operators)
        return *kept, *idle, *(UnaryRule(*rule) for rule in self._expanded(children=1))

    def _expanded(self, children: int) -> Iterable[tuple[str, ...]]:
        """Return the children, the parent and the kind of each rule with so many children."""
        found: list[tuple[str, ...]] = []
        for name, kind in self.kinds.items():
            written = ([x for x in rule.split() if x != ARROW] for rule in kind.rules)
            for own in (rule for rule in written if len(rule) == children + 1):
                for *below, parent in (own, list(map(self.mirror, own)))[: 1 + kind.mirrored]:
                    orders = (below, below[::-1])[: 1 + kind.either_order]
                    found += [(*order, parent, name) for order in orders]
        return dict.fromkeys(found)

    @property
    def rules(self) -> tuple[BinaryRule | UnaryRule, ...]:
        return self.binary + self.unary

    @cached_property
    def switches(self) -> tuple[str, ...]:
        """The kinds of rule that can be switched off: all but the one that keeps a word's role."""
        return tuple(dict.fromkeys(rule.kind for rule in self.rules if rule.kind != WORD))

    def kind_of(self, *symbols: str) -> str:
        """Return the name of a rule's kind, given its children or its role, and then its parent."""
        return self._kind_names[symbols]

    @cached_property
    def _kind_names(self) -> dict[tuple[str, ...], str]:
        return {rule.symbols: rule.kind for rule in self.rules}

    def starting_score(self, rule: BinaryRule | UnaryRule, *, scoped: bool) -> float:
        """With `scoped`, operators start out preferring what follows them."""
        if isinstance(rule, UnaryRule):
            return self.labels[rule.role].idle_start if rule.kind == CANCELLED else 0.0
        kind = self.kinds[rule.kind]
        if scoped and rule.right in self.operators and kind.backward_start is not None:
            return kind.backward_start
        return kind.start

    @cached_property
    def usual_roles(self) -> dict[str, str]:
        """The role of each listed word that mostly has one and the same."""
        usual = dict.fromkeys(self.neutral_words, self.neutral)
        for symbol, label in self.labels.items():
            usual |= dict.fromkeys(() if isinstance(label.words, str) else label.words, symbol)
        return usual

    @cached_property
    def listed_roles(self) -> dict[str, tuple[str, ...]]:
        """Each word that the grammar lists, with its listed roles, the usual one first."""
        found: dict[str, tuple[str, ...]] = {w: (role,) for w, role in self.usual_roles.items()}
        for symbol, label in self.labels.items():
            found |= {word: (*found.get(word, ()), symbol) for word in label.in_context}
        return found

    def with_words(self, listed: dict[str, tuple[str, ...]]) -> Self:
        """Return this grammar with other function words, given as `listed_roles` gives them."""

        def relisted(symbol: str, label: Label) -> Label:
            if label.function != "operator":
                return label
            usual = tuple(word for word, roles in listed.items() if roles[0] == symbol)
            others = tuple(word for word, roles in listed.items() if symbol in roles[1:])
            return replace(label, words=usual, in_context=others)

        return replace(
            self,
            labels={symbol: relisted(symbol, label) for symbol, label in self.labels.items()},
            neutral_words=tuple(w for w, roles in listed.items() if roles[0] == self.neutral),
        )
