"""What a sentence praises or criticises, and in which words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lemminflect import getAllLemmas

from semtree.explanation import Node
from semtree.grammar import polarity
from semtree.parse import Parse, Span

_OPPOSITE = {"positive": "negative", "negative": "positive"}
_CLAUSES = ("S", "SINV", "SQ")
_VAGUE = frozenset(("one", "thing", "something", "anything", "everything", "nothing", "lot", "bit"))


class Opinion(NamedTuple):
    polarity: str
    phrase: str  # in small letters, with the operator that reverses it: "not reliable"
    about: str | None  # a noun in its base form


class _Voiced(NamedTuple):
    leaf: Node
    polarity: str
    operators: tuple[str, ...] = ()


def opinions(tree: Node, parse: Parse) -> list[Opinion]:
    """The parse must be of the tree's words."""
    place = {leaf.start: at for at, leaf in enumerate(tree.leaves())}
    return [
        Opinion(
            found.polarity,
            " ".join((*found.operators, (found.leaf.entry or found.leaf.text).lower())),
            _about(parse, place[found.leaf.start]),
        )
        for found in _voiced(tree)
    ]


def _voiced(node: Node) -> list[_Voiced]:
    """Return the polar words below a node, as its operators leave them.

    The losing side of a contrast is still an opinion, but what is only imagined is not.
    """
    if not node.children:
        return [_Voiced(node, polarity(node.label))] if node.label in ("P", "N") else []
    if node.rule == "irrealis":
        return []
    found = [voiced for child in node.children for voiced in _voiced(child)]
    if node.rule not in ("negation", "counterfactual"):
        return found
    operator = next(child for child in node.children if child.label in ("D", "I"))
    word = (operator.entry or operator.text).lower().replace("’", "'")
    word = "not" if word.endswith(("n't", "nt", "not")) else word
    word += " have been" if word in ("could", "would", "should", "might") else ""
    result = polarity(node.label)
    return [
        _Voiced(v.leaf, result, (word, *v.operators)) if v.polarity == _OPPOSITE[result] else v
        for v in found
    ]


def _about(parse: Parse, at: int) -> str | None:
    """Return the noun that a word modifies or takes as its object, or else its clause's subject."""
    tag = parse.tags[at]
    for span in _around(parse, at):
        label, children = parse.labels[span][-1:], list(parse.children(span))
        if label == ("NP",) and (head := _head(parse, span)) not in (None, at):
            return _noun(parse, head)
        objects = [c for c in children if c[0] > at and parse.spans[c] == "NP"]
        if label == ("VP",) and tag.startswith("VB") and span[0] == at and objects:
            return _noun(parse, _head(parse, objects[0]))
        subjects = [c for c in children if c[1] <= at and parse.spans[c] == "NP"]
        if label and label[0] in _CLAUSES and subjects:
            return _noun(parse, _head(parse, subjects[-1]))
    return None


def _around(parse: Parse, at: int) -> Iterator[Span]:
    """Yield the phrases that hold a word, from the inside out."""
    spans = (span for span in parse.labels if span[0] <= at < span[1] and span[1] - span[0] > 1)
    yield from sorted(spans, key=lambda span: span[1] - span[0])


def _head(parse: Parse, span: Span) -> int | None:
    """Return a noun phrase's last own noun or pronoun, or else the head of its first part."""
    parts = list(parse.children(span)) or [span]
    words = [i for i, j in parts if j == i + 1 and parse.tags[i].startswith(("NN", "PRP"))]
    inner = [part for part in parts if part != span and parse.spans[part] == "NP"]
    if inner and parts[0] == inner[0] and parse.tags[inner[0][1] - 1] != "POS":
        return _head(parse, inner[0])
    return words[-1] if words else None


def _noun(parse: Parse, at: int | None) -> str | None:
    if at is None or not parse.tags[at].startswith("NN"):
        return None
    word = parse.words[at].lower()
    base = _singular(word) if parse.tags[at].endswith("S") else word
    return base if len(base) > 1 and base[0].isalpha() and base not in _VAGUE else None


@lru_cache(maxsize=20_000)
def _singular(word: str) -> str:
    return getAllLemmas(word, "NOUN").get("NOUN", (word,))[0]
