"""What a sentence praises or criticises, and in which words."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lemminflect import getAllLemmas

from semtree.explanation import Node
from semtree.grammar import polarity
from semtree.parse import Parse, Span

_OPPOSITE = {"positive": "negative", "negative": "positive"}
_SURE = 0.7  # a word that has its role in fewer of the trees is left out
_PARTICLES = ("out", "off", "up", "down", "away", "back", "apart", "over", "well")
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
    found = []
    for leaf, own, operators in _voiced(tree):
        at = place[leaf.start]
        words = leaf.entry or _wording(parse, at)
        if words and leaf.probability >= _SURE:
            found.append(Opinion(own, " ".join((*operators, words.lower())), _about(parse, at)))
    return found


def _wording(parse: Parse, at: int) -> str | None:
    """Some words say nothing alone: "too small", "fell off", "works well"."""
    word, tags = parse.words[at].lower(), parse.tags
    if word == "too":
        return f"too {parse.words[at + 1]}" if tags[at + 1 : at + 2] in (("JJ",), ("RB",)) else None
    if word in _PARTICLES or tags[at] in ("RP", "IN"):
        verbs = [i for i in range(max(0, at - 3), at) if tags[i].startswith("VB")]
        if word == "well" and tags[at + 1 : at + 2] == ("VBN",):
            return f"well {parse.words[at + 1]}"
        own = verbs and _base(parse.words[verbs[-1]].lower(), "VERB") not in ("be", "have")
        return f"{parse.words[verbs[-1]]} {word}" if own else None
    return word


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
    word += " be" if word in ("could", "would", "should", "might") else ""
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
    base = _base(word, "NOUN") if word.endswith("s") or parse.tags[at].endswith("S") else word
    return base if len(base) > 1 and base[0].isalpha() and base not in _VAGUE else None


@lru_cache(maxsize=20_000)
def _base(word: str, kind: str) -> str:
    return getAllLemmas(word, kind).get(kind, (word,))[0]
