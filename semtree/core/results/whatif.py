"""The changes that a user can try on a text's trees."""

from dataclasses import dataclass

from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.faults import NAME, SYMBOL
from semtree.core.grammar.files import vocabulary
from semtree.core.results.schema import Stored
from semtree.util.errors import SemtreeError
from semtree.util.quoting import shortened


@dataclass(frozen=True)
class PinLabel(Stored):
    """The words in `text[start:end]` form one node, with this label.

    On a word, the label is any of the model's roles. On a phrase, P and N include their raised
    and reduced forms. Whether a model has the label is checked when the edit is applied.
    """

    start: int
    end: int
    label: str

    edit = "pin"
    EXTRA_KEYS = ["edit"]

    def __post_init__(self) -> None:
        if not isinstance(self.label, str) or not SYMBOL.fullmatch(self.label):
            raise SemtreeError(f"{self.label!r} is not a label, such as P, N or O")

    def describe(self, text: str, grammar: Grammar | None = None) -> str:
        label = (grammar or vocabulary()).labels.get(self.label)
        words = shortened(text[self.start : self.end], 50)
        return f"“{words}” is pinned as {label.name if label else self.label}"


@dataclass(frozen=True)
class SwitchOff(Stored):
    """No tree uses a rule of this kind, such as "negation"."""

    kind: str

    edit = "off"
    EXTRA_KEYS = ["edit"]

    def __post_init__(self) -> None:
        if not isinstance(self.kind, str) or not NAME.fullmatch(self.kind):
            raise SemtreeError(f"{self.kind!r} is not a kind of rule, such as negation")

    def describe(self, text: str, grammar: Grammar | None = None) -> str:
        return f"the {self.kind} rules are off"


Edit = PinLabel | SwitchOff
