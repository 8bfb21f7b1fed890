"""An explanation as plain text."""

from collections.abc import Iterator

from semtree.explanation import Explanation, Node
from semtree.grammar import NAMES
from semtree.quoting import printable
from semtree.render.boxes import leaf_note
from semtree.render.folding import fold
from semtree.render.reasoning import reasoning


def to_text(explanation: Explanation, *, full: bool = False) -> str:
    shares = ", ".join(f"{name} {p:.0%}" for name, p in explanation.probabilities.items())
    lines = [f"{explanation.label.capitalize()} ({shares})"]
    for number, sentence in enumerate(explanation.sentences, 1):
        lines.append("")
        if len(explanation.sentences) > 1:
            lines.append(f"Sentence {number}, weight {sentence.weight:.0%}")
        lines += _outline(sentence.tree if full else fold(sentence.tree))
        lines += ["", *reasoning(sentence.tree)]
    return "\n".join(lines)


def _outline(node: Node) -> Iterator[str]:
    if node.children:
        yield f"{NAMES[node.label]}, by {node.rule}"
    else:
        yield f"“{printable(node.text)}” {leaf_note(node)}".rstrip()
    for child in node.children:
        first, rest = ("└─ ", "   ") if child is node.children[-1] else ("├─ ", "│  ")
        for at, line in enumerate(_outline(child)):
            yield (rest if at else first) + line
