"""Model folders of format 1, which name their grammar and store its scores by position.

The orders below are facts about stored files, so they never change with the shipped grammars.
"""

from itertools import product
from typing import Any, NamedTuple

from semtree.core.grammar.definition import ARROW, LABELS
from semtree.core.grammar.files import shipped_grammar, to_definition

_ROLES = LABELS[:7]
# X is P and then N, Y is its opposite, and each rule is followed by the one with swapped children.
_PAPER = """X X X, X O X, O O O, X+ O X+, X- O X-, D X Y, + X X+, + X+ X+, - X X-, - X- X-,
    X+ Y X, X Y- X, X+ Y- X, I X O"""
_EXTENDED = _PAPER + ", X Y X, I X Y, X+ X X, X- X X"
_KNOWN_BASE = {"family": "bert", "fingerprint": "b7552f569c16e697"}
_KNOWN_BASE_NAMES = ("google-bert/bert-base-uncased", "bert-base-uncased")
RENAMED_WEIGHTS = {
    "heads.narrow.weight": "heads.projection.weight",
    "heads.narrow.bias": "heads.projection.bias",
}


class RowNames(NamedTuple):
    """What each position stands for, in the weights that depend on a grammar."""

    roles: tuple[str, ...]
    labels: tuple[str, ...]
    binary: tuple[str, ...]
    unary: tuple[str, ...]


def row_names(grammar: str) -> RowNames:
    """The heads had a row for each of the paper's labels, also under the glue grammar."""
    if grammar == "glue":
        binary = [f"{a} {b} {ARROW} {c}" for a, b, c in product("PNO", repeat=3)]
        return RowNames(_ROLES, LABELS, tuple(binary), tuple(f"{x} {ARROW} {x}" for x in "PNO"))
    binary = []
    patterns = (_EXTENDED if grammar == "extended" else _PAPER).split(",")
    for pattern, (x, y) in product(patterns, (("P", "N"), ("N", "P"))):
        a, b, c = pattern.replace("X", x).replace("Y", y).split()
        binary += f"{a} {b} {ARROW} {c}", f"{b} {a} {ARROW} {c}"
    unary = [f"{x} {ARROW} {x}" for x in _ROLES] + [f"{x} {ARROW} O" for x in _ROLES[3:]]
    return RowNames(_ROLES, LABELS, tuple(dict.fromkeys(binary)), tuple(unary))


def migrated(content: dict[str, Any]) -> dict[str, Any]:
    """Return a semantic-tree model's settings with the keys of format 2.

    `format` stays 1, since it tells how to read the weights. Damaged settings raise a
    LookupError, a TypeError or an AttributeError.
    """
    network, words = content["network"], content.get("function_words", {})
    name = network.get("grammar", "sentiment")
    if name not in ("sentiment", "extended", "glue"):
        raise LookupError(f"network.grammar: there was no grammar {name!r}")
    listed = {word: tuple(roles) for word, roles in words.get("operators", {}).items()}
    listed |= dict.fromkeys(words.get("neutral", ()), ("O",))
    added = {"grammar": to_definition(shipped_grammar(name).with_words(listed))}
    encoder = network.get("encoder", {})
    transformer = encoder.get("kind") == "transformer"
    if transformer and encoder.get("base", _KNOWN_BASE_NAMES[0]) in _KNOWN_BASE_NAMES:
        added["base"] = _KNOWN_BASE
    return {key: value for key, value in content.items() if key != "function_words"} | added
