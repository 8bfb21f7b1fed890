"""A correction: what a user says must hold in the trees of a text."""

from dataclasses import dataclass, field
from typing import NamedTuple

from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.core.grammar.files import vocabulary
from semtree.core.results.explanation import Explanation
from semtree.core.results.whatif import PinLabel
from semtree.util.errors import SemtreeError
from semtree.util.limits import checked_text
from semtree.util.quoting import shortened


class Bracket(NamedTuple):
    """The words in `text[start:end]` form one node, whatever its label."""

    start: int
    end: int


@dataclass(frozen=True)
class Correction:
    """What must hold in the tree of a text. Whatever it leaves unsaid is left to the model."""

    text: str
    pins: tuple[PinLabel, ...] = ()
    brackets: tuple[Bracket, ...] = ()
    verdict: str | None = None  # "negative", "neutral" or "positive"
    source: str = field(default="", compare=False, repr=False)  # its file and line

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise SemtreeError("the text of a correction must be a string")
        checked_text(self.text)
        object.__setattr__(self, "pins", tuple(self.pins))
        object.__setattr__(self, "brackets", tuple(Bracket(*span) for span in self.brackets))
        if not all(isinstance(pin, PinLabel) for pin in self.pins):
            raise SemtreeError("each pin of a correction must be a PinLabel")
        if self.verdict not in (None, *CLASSES):
            raise SemtreeError(f"the verdict {self.verdict!r} is not one of {', '.join(CLASSES)}")
        if not (self.pins or self.brackets or self.verdict):
            raise SemtreeError("a correction needs a pin, a bracket or a verdict")
        for start, end in (*((pin.start, pin.end) for pin in self.pins), *self.brackets):
            if not 0 <= start < end <= len(self.text):
                raise SemtreeError(f"the text has no characters {start} to {end}")

    def holds_in(self, explanation: Explanation) -> bool:
        """Whether an explanation of its text comes out as corrected."""
        grammar = explanation.grammar
        nodes = (node for sentence in explanation.sentences for node in sentence.tree.walk())
        labels = {(node.start, node.end): node.label for node in nodes}
        return (
            self.verdict in (None, explanation.label)
            and all(bracket in labels for bracket in self.brackets)
            and all(
                pin.label in grammar.labels
                and labels.get((pin.start, pin.end)) in grammar.family(pin.label)
                for pin in self.pins
            )
        )

    def describe(self, grammar: Grammar | None = None) -> str:
        """Say what it asks for, in one line."""

        def quoted(start: int, end: int) -> str:
            return f"“{shortened(self.text[start:end], 50)}”"

        names = {symbol: label.name for symbol, label in (grammar or vocabulary()).labels.items()}
        parts = [f"{quoted(p.start, p.end)}: {names.get(p.label, p.label)}" for p in self.pins]
        parts += [f"{quoted(*bracket)}: one phrase" for bracket in self.brackets]
        return "; ".join(parts + [f"verdict: {self.verdict}"] * bool(self.verdict))
