"""The changes that a user can try on a text's trees."""

from dataclasses import dataclass

from semtree.errors import SemtreeError
from semtree.grammar import KINDS, LABELS, NAMES
from semtree.quoting import shortened


@dataclass(frozen=True)
class PinLabel:
    """The words in `text[start:end]` form one node, with this label.

    On a word, the label is any of the seven roles. On a phrase, P and N include their raised and
    reduced forms.
    """

    start: int
    end: int
    label: str

    def __post_init__(self) -> None:
        if self.label not in LABELS:
            raise SemtreeError(f"{self.label!r} is not a label; use one of {' '.join(LABELS)}")

    def describe(self, text: str) -> str:
        return f"“{shortened(text[self.start : self.end], 50)}” is pinned as {NAMES[self.label]}"

    def to_dict(self) -> dict[str, str | int]:
        return {"edit": "pin", "start": self.start, "end": self.end, "label": self.label}


@dataclass(frozen=True)
class SwitchOff:
    """No tree uses a rule of this kind, such as "negation"."""

    kind: str

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise SemtreeError(f"{self.kind!r} is not a kind of rule: {', '.join(KINDS)} are")

    def describe(self, text: str) -> str:
        return f"the {self.kind} rules are off"

    def to_dict(self) -> dict[str, str | int]:
        return {"edit": "off", "kind": self.kind}


Edit = PinLabel | SwitchOff
