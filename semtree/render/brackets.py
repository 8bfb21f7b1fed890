"""Trees in the Penn Treebank's bracketed form."""

from semtree.core.grammar.definition import CANCELLED
from semtree.core.parse import bracket_word
from semtree.core.results.explanation import Explanation, Node
from semtree.util.quoting import printable


def to_brackets(explanation: Explanation) -> str:
    """Return a line for each sentence. A cancelled operator reads `(O (D not))`."""
    return "\n".join(_bracketed(sentence.tree) for sentence in explanation.sentences)


def _bracketed(node: Node) -> str:
    if node.children:
        return f"({node.label} {' '.join(map(_bracketed, node.children))})"
    word = bracket_word(printable(node.text))
    below = f"({node.role} {word})" if node.rule == CANCELLED else word
    return f"({node.label} {below})"
