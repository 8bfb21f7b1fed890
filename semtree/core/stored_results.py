"""Read the JSON form of an explanation back into values, without a model."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError

from semtree.core.explanation import FORMAT, Explanation, SentenceExplanation
from semtree.core.grammar import CLASSES, Grammar, OpinionKind, Polarity
from semtree.core.grammar_files import from_reference
from semtree.core.opinions import PLAIN_STRENGTH, Opinion, Scaling, Target
from semtree.core.settings import first_problem
from semtree.core.syntax_explanation import (
    CLASS_NAMES,
    SyntaxExplanation,
    SyntaxNode,
    SyntaxSentence,
)
from semtree.core.tree import Node
from semtree.core.whatif import PinLabel, SwitchOff
from semtree.util.errors import SemtreeError

_SOURCE = "the stored explanation"


def _keyed_by(*choices: tuple[str, ...]) -> AfterValidator:
    """Check the keys and restore their order, which some stores of JSON do not keep."""

    def ordered(given: dict[str, float]) -> dict[str, float]:
        for names in choices:
            if set(names) == set(given):
                return {name: given[name] for name in names}
        raise ValueError(f"the keys must be {', '.join(choices[-1])}")

    return AfterValidator(ordered)


_Probabilities = Annotated[dict[str, float], _keyed_by(CLASSES)]
_Classes = Annotated[dict[str, float], _keyed_by(*CLASS_NAMES.values())]


class _Stored(BaseModel):
    """Unknown keys are ignored, since a later semtree may add some."""

    model_config = ConfigDict(allow_inf_nan=False)


class _Place(_Stored):
    start: int = Field(ge=0)
    end: int = Field(ge=0)


class _Words(_Place):
    text: Any  # it is compared with the text, which may hold what pydantic refuses in a string

    def within(self, original: str) -> tuple[int, int, str]:
        if not self.text or original[self.start : self.end] != self.text:
            raise SemtreeError(
                f"{_SOURCE}: characters {self.start} to {self.end} of its text are not the words "
                "that it gives for them"
            )
        return self.start, self.end, self.text


class _Node(_Words):
    label: str
    rule: str
    probability: float
    children: list["_Node"]
    role: str | None = None
    entry: Any = None

    def built(self, text: str, grammar: Grammar) -> Node:
        for symbol in (self.label, self.role or self.label):
            if symbol not in grammar.labels:
                raise SemtreeError(f"{_SOURCE}: its grammar has no label {symbol!r}")
        if len(self.children) not in (0, 2):
            raise SemtreeError(f"{_SOURCE}: a node has {len(self.children)} children, not 0 or 2")
        below = tuple(child.built(text, grammar) for child in self.children)
        own = self.label, self.rule, *self.within(text), self.probability
        return Node(*own, below, self.role, str(self.entry) if self.entry else None, grammar)


class _SyntaxNode(_Words):
    tag: str
    classes: _Classes
    children: list["_SyntaxNode"]
    gate: float | None = None
    from_left: _Classes | None = None

    def built(self, text: str) -> SyntaxNode:
        below = tuple(child.built(text) for child in self.children)
        own = self.tag, *self.within(text), self.classes
        return SyntaxNode(*own, below, self.gate, self.from_left)


class _Opinion(_Words):
    label: Literal["negative", "positive"]
    node: _Place
    target: _Words | None = None
    kind: OpinionKind = "opinion"
    base_strength: float = PLAIN_STRENGTH
    scalings: tuple[Scaling, ...] = ()

    def built(self, text: str, tree: Node) -> Opinion:
        place = self.node.start, self.node.end
        node = next((node for node in tree.walk() if (node.start, node.end) == place), None)
        if node is None:
            raise SemtreeError(f"{_SOURCE}: an opinion names a node that its tree lacks")
        target = Target(*self.target.within(text)) if self.target else None
        own = self.kind, self.base_strength, self.scalings
        return Opinion(*self.within(text), self.label, node, target, *own)


class _Verdict(_Stored):
    label: Polarity
    probabilities: _Probabilities


class _Sentence(_Verdict):
    weight: float
    tree: _Node
    rival: _Node | None = None

    def built(
        self, text: str, grammar: Grammar, opinions: list[_Opinion] | None
    ) -> SentenceExplanation:
        tree = self.tree.built(text, grammar)
        rival = self.rival.built(text, grammar) if self.rival else None
        own = (o.built(text, tree) for o in opinions or () if tree.start <= o.start < tree.end)
        found = None if opinions is None else tuple(own)
        return SentenceExplanation(self.label, self.probabilities, self.weight, tree, rival, found)


class _Pin(_Place):
    edit: Literal["pin"]
    label: str


class _Switch(_Stored):
    edit: Literal["off"]
    kind: str


class _Text(_Verdict):
    model: str
    text: Any
    warnings: tuple[Any, ...] = ()


class _Explanation(_Text):
    sentences: list[_Sentence] = Field(min_length=1)
    grammar: str | dict[str, Any] | None = None  # semtree 0.1.0 wrote neither this nor opinions
    opinions: list[_Opinion] | None = None
    edits: list[Annotated[_Pin | _Switch, Field(discriminator="edit")]] = []

    def built(self) -> Explanation:
        grammar = from_reference(self.grammar, _SOURCE)
        sentences = tuple(s.built(self.text, grammar, self.opinions) for s in self.sentences)
        edits = tuple(
            PinLabel(edit.start, edit.end, edit.label)
            if isinstance(edit, _Pin)
            else SwitchOff(edit.kind)
            for edit in self.edits
        )
        own = self.label, self.probabilities, self.model, self.text
        return Explanation(*own, sentences, tuple(map(str, self.warnings)), edits)


class _SyntaxSentence(_Verdict):
    classes: _Classes
    weight: float
    tree: _SyntaxNode


class _SyntaxExplanation(_Text):
    classes: _Classes
    sentences: list[_SyntaxSentence] = Field(min_length=1)

    def built(self) -> SyntaxExplanation:
        sentences = tuple(
            SyntaxSentence(s.label, s.probabilities, s.classes, s.weight, s.tree.built(self.text))
            for s in self.sentences
        )
        own = self.label, self.probabilities, self.classes, self.model, self.text
        return SyntaxExplanation(*own, sentences, tuple(map(str, self.warnings)))


def read_result(content: Mapping[str, Any]) -> Explanation | SyntaxExplanation:
    """Undo `to_dict` of either kind of explanation."""
    if not isinstance(content, Mapping):
        raise SemtreeError("expected a dictionary from to_dict; read JSON with json.loads first")
    if "format" not in content and "explanation" in content:
        raise SemtreeError('this is a row of a file; pass its "explanation"')
    if not isinstance(content.get("text"), str) or "sentences" not in content:
        raise SemtreeError("this is not a stored explanation: it lacks a text or sentences")
    if (version := content.get("format")) != FORMAT:
        raise SemtreeError(f"{_SOURCE} has the unknown format {version!r}; upgrade semtree")
    schema = _SyntaxExplanation if content.get("kind") == "syntax" else _Explanation
    try:
        return schema.model_validate(content).built()
    except ValidationError as error:
        raise SemtreeError(f"{_SOURCE}: {first_problem(error)}") from error
