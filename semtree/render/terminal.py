"""An explanation as plain text."""

from collections.abc import Iterable, Iterator, Sequence

from semtree.core.results.explanation import Explanation, Node, SentenceExplanation
from semtree.render.boxes import leaf_note
from semtree.render.folding import fold
from semtree.render.reasoning import compromise, doubt, opinion_lines, reasoning
from semtree.util.quoting import printable


def to_text(explanation: Explanation, *, full: bool = False) -> str:
    shares = ", ".join(f"{name} {p:.0%}" for name, p in explanation.probabilities.items())

    def lines(sentence: SentenceExplanation) -> list[str]:
        tree, doubts = sentence.tree, filter(None, [doubt(sentence)])
        return [*_outline(tree if full else fold(tree)), "", *reasoning(tree), *doubts]

    heading = f"{explanation.label.capitalize()} ({shares})"
    if unshared := compromise(explanation):
        heading += f"\n{unshared}"
    trees = sections(heading, [(s.weight, lines(s)) for s in explanation.sentences])
    opinions = "\n".join(opinion_lines(explanation))
    return f"{trees}\n\n{opinions}" if opinions else trees


def sections(heading: str, sentences: Sequence[tuple[float, Iterable[str]]]) -> str:
    """Join the lines of each sentence, under its weight if there are several."""
    lines = [heading]
    for number, (weight, own) in enumerate(sentences, 1):
        lines += ["", f"Sentence {number}, weight {weight:.0%}"] if len(sentences) > 1 else [""]
        lines += own
    return "\n".join(lines)


def branches(outlines: Sequence[Iterable[str]]) -> Iterator[str]:
    for number, lines in enumerate(outlines, 1):
        first, rest = ("└─ ", "   ") if number == len(outlines) else ("├─ ", "│  ")
        yield from ((rest if at else first) + line for at, line in enumerate(lines))


def _outline(node: Node) -> Iterator[str]:
    if node.children:
        yield f"{node.grammar.labels[node.label].name}, by {node.rule}"
    else:
        yield f"“{printable(node.text)}” {leaf_note(node)}".rstrip()
    yield from branches(list(map(_outline, node.children)))
