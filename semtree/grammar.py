"""Labels and grammars. A grammar is a value: the chart knows nothing about sentiment."""

from dataclasses import dataclass
from functools import cached_property
from itertools import product

ROLES = ("P", "N", "O", "D", "I", "+", "-")
OPERATORS = ("D", "I", "+", "-")
LABELS = (*ROLES, "P+", "N+", "P-", "N-")
CLASSES = ("negative", "neutral", "positive")
INDEX = {label: index for index, label in enumerate(LABELS)}

NAMES = {
    "P": "positive",
    "N": "negative",
    "O": "neutral",
    "D": "negator",
    "I": "irrealis blocker",
    "+": "riser",
    "-": "reducer",
    "P+": "raised positive",
    "N+": "raised negative",
    "P-": "reduced positive",
    "N-": "reduced negative",
}


def polarity(label: str) -> str:
    """Return the class of a label. Operators are neutral."""
    return {"P": "positive", "N": "negative"}.get(label[0], "neutral")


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


@dataclass(frozen=True)
class UnaryRule:
    """The step above every word, which keeps its role or cancels an operator."""

    role: str
    parent: str
    kind: str

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.role, self.parent


@dataclass(frozen=True)
class Grammar:
    """Rules and root labels. Stored rule scores follow the order of `binary` and `unary`."""

    name: str
    binary: tuple[BinaryRule, ...]
    unary: tuple[UnaryRule, ...]
    roots: tuple[str, ...]

    def __hash__(self) -> int:
        return hash(self.name)  # hashing every rule would slow each look-up in a cache

    @property
    def roles(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(rule.role for rule in self.unary))

    @property
    def rules(self) -> tuple[BinaryRule | UnaryRule, ...]:
        return self.binary + self.unary

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of rule, but for "word", which only keeps a word's role."""
        return tuple(dict.fromkeys(rule.kind for rule in self.rules if rule.kind != "word"))

    def kind(self, left: str, right: str, parent: str) -> str:
        """Return the kind of a binary rule."""
        return self._kinds[left, right, parent]

    @cached_property
    def _kinds(self) -> dict[tuple[str, ...], str]:
        return {rule.symbols: rule.kind for rule in self.binary}


def _expand(**kinds: str) -> tuple[BinaryRule, ...]:
    """Expand patterns in which X is a polarity, Y its opposite and the children commute."""
    rules = []
    for kind, patterns in kinds.items():
        for pattern, (x, y) in product(patterns.split(","), (("P", "N"), ("N", "P"))):
            first, second, _, parent = pattern.replace("X", x).replace("Y", y).split()
            rules.append(BinaryRule(first, second, parent, kind))
            rules.append(BinaryRule(second, first, parent, kind))
    return tuple(dict.fromkeys(rules))


def _kept(roles: str | tuple[str, ...]) -> tuple[UnaryRule, ...]:
    return tuple(UnaryRule(role, role, "word") for role in roles)


SENTIMENT = Grammar(
    name="sentiment",
    binary=_expand(
        propagation="X X > X, X O > X, O O > O, X+ O > X+, X- O > X-",
        negation="D X > Y",
        priority="+ X > X+, + X+ > X+, - X > X-, - X- > X-",
        conflict="X+ Y > X, X Y- > X, X+ Y- > X",
        irrealis="I X > O",
    ),
    unary=_kept(ROLES) + tuple(UnaryRule(role, "O", "cancelled") for role in OPERATORS),
    roots=("P", "N"),
)

EXTENDED = Grammar(
    name="extended",
    binary=SENTIMENT.binary
    + _expand(outweighing="X Y > X", counterfactual="I X > Y", reinforcement="X+ X > X, X- X > X"),
    unary=SENTIMENT.unary,
    roots=("P", "N", "O", "P+", "N+", "P-", "N-"),
)

GLUE = Grammar(
    name="glue",
    binary=tuple(BinaryRule(b, c, a, "glue") for b, c, a in product("PNO", repeat=3)),
    unary=_kept("PNO"),
    roots=("P", "N"),
)

GRAMMARS = {grammar.name: grammar for grammar in (SENTIMENT, EXTENDED, GLUE)}
KINDS = tuple(dict.fromkeys(kind for grammar in GRAMMARS.values() for kind in grammar.kinds))
