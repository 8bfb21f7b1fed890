"""A semantic-tree model's results."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, cast

from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.files import from_reference, to_reference
from semtree.core.results.opinions import (
    Aside,
    Opinion,
    overall_strength,
    read_asides,
    read_opinions,
)
from semtree.core.results.schema import SOURCE, check_words, validated
from semtree.core.results.syntax_explanation import SyntaxExplanation
from semtree.core.results.target_rules import targets_by_rule
from semtree.core.results.tree import FlatTree
from semtree.core.results.tree import Node as Node
from semtree.core.results.verdicts import SentenceResult, TextResult
from semtree.core.results.verdicts import Verdict as Verdict
from semtree.core.results.whatif import Edit
from semtree.util.errors import SemtreeError

NOT_ENGLISH = "The text is probably not English, so the verdict means little."


@dataclass(frozen=True)
class SentenceExplanation(SentenceResult[Node]):
    """A sentence's own verdict, with its best semantic tree."""

    tree: Node
    rival: Node | None = None  # the runner-up's best tree, if that verdict is nearly as likely
    # The opinions with the targets that the model found, if it has a head for them.
    found_opinions: tuple[Opinion, ...] | None = field(default=None, compare=False, repr=False)

    EXTRA_KEYS = ["strength"]

    @cached_property
    def opinions(self) -> tuple[Opinion, ...]:
        """Its praise and complaints, in the order of their words."""
        if self.found_opinions is None:
            return read_opinions(FlatTree.of(self.tree), targets_by_rule)
        return self.found_opinions

    @cached_property
    def asides(self) -> tuple[Aside, ...]:
        """Its polar words that are not the writer's view."""
        return read_asides(FlatTree.of(self.tree))

    @property
    def strength(self) -> float:
        """From −3 to 3: how strongly it is put, however sure the model is."""
        return overall_strength(self.label, self.opinions)


@dataclass(frozen=True)
class Explanation(TextResult[SentenceExplanation]):
    """The verdict on a text, with a semantic tree for each sentence."""

    sentences: tuple[SentenceExplanation, ...]
    edits: tuple[Edit, ...] = ()  # the what-ifs under which it holds

    EXTRA_KEYS = ["strength", "opinions", "asides"]

    @property
    def grammar(self) -> Grammar:
        """The grammar that says what the trees' labels and rules mean."""
        return self.sentences[0].tree.grammar

    @property
    def opinions(self) -> tuple[Opinion, ...]:
        """The praise and complaints of all sentences, each with its target if it has one."""
        return tuple(opinion for sentence in self.sentences for opinion in sentence.opinions)

    @property
    def asides(self) -> tuple[Aside, ...]:
        """The polar words that are not the writer's view, such as hearsay, each with the reason."""
        return tuple(aside for sentence in self.sentences for aside in sentence.asides)

    @property
    def strength(self) -> float:
        """From −3 to 3: how strongly the text is put, however sure the model is."""
        return overall_strength(self.label, self.opinions)

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form, which `from_dict` reads."""
        return super().to_dict() | {"grammar": to_reference(self.grammar)}

    @classmethod
    def from_dict(cls, content: Mapping[str, Any]) -> Self:
        """Undo `to_dict`, of any release. A syntax model's form gives a `SyntaxExplanation`."""
        if isinstance(content, Mapping) and content.get("kind") == SyntaxExplanation.kind:
            return cast(Self, SyntaxExplanation.from_dict(content))
        result, shared = super().from_dict(content), validated(_Shared, dict(content))
        grammar, sentences = from_reference(shared.grammar, SOURCE), []
        for sentence in result.sentences:
            tree = _with_grammar(sentence.tree, grammar, result.text)
            rival = sentence.rival and _with_grammar(sentence.rival, grammar, result.text)
            opinions = shared.opinions_in(tree, result.text)
            sentences.append(replace(sentence, tree=tree, rival=rival, found_opinions=opinions))
        return replace(result, sentences=tuple(sentences))


@dataclass(frozen=True)
class _Shared:
    """What the JSON form holds once for all sentences. The oldest forms have neither."""

    grammar: str | dict[str, Any] | None = None
    opinions: list[dict[str, Any]] | None = None

    def opinions_in(self, tree: Node, text: str) -> tuple[Opinion, ...] | None:
        """Build the opinions of one sentence, each of which names a node of its tree."""
        if self.opinions is None:
            return None
        nodes, found = {(node.start, node.end): node for node in tree.walk()}, []
        for stored in self.opinions:
            named = validated(dict[str, str | int], stored.get("node"))
            start, end = validated(tuple[int, int], [named.get("start"), named.get("end")])
            if not tree.start <= start < tree.end:
                continue
            if (start, end) not in nodes:
                raise SemtreeError(f"{SOURCE}: an opinion names a node that its tree lacks")
            found.append(opinion := validated(Opinion, stored | {"node": nodes[start, end]}))
            check_words(text, opinion, opinion.target or opinion)
        return tuple(found)


def _with_grammar(node: Node, grammar: Grammar, text: str) -> Node:
    """Check a stored tree against its grammar and its text, and give each node the grammar."""
    check_words(text, node)
    for symbol in (node.label, node.role or node.label):
        if symbol not in grammar.labels:
            raise SemtreeError(f"{SOURCE}: its grammar has no label {symbol!r}")
    if len(node.children) not in (0, 2):
        raise SemtreeError(f"{SOURCE}: a node has {len(node.children)} children, not 0 or 2")
    children = tuple([_with_grammar(child, grammar, text) for child in node.children])
    return replace(node, children=children, grammar=grammar)
