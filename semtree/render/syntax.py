"""A syntax model's explanation as text, brackets, boxes and HTML."""

from collections.abc import Iterator

from semtree.core.parse import bracket_word
from semtree.core.results.syntax_explanation import (
    FIVE_CLASSES,
    Classes,
    SyntaxExplanation,
    SyntaxNode,
    SyntaxVerdict,
    likeliest,
    three_way,
)
from semtree.render import html
from semtree.render.boxes import Box
from semtree.render.figures import figure
from semtree.render.palette import class_colour
from semtree.render.terminal import branches, sections
from semtree.util.quoting import in_html, printable, shortened

_CLEAR = 0.6  # the probability at which a phrase is taken to have the verdict's class


def _shares(classes: Classes) -> str:
    return ", ".join(f"{name} {share:.0%}" for name, share in classes.items())


def boxes(node: SyntaxNode) -> Box:
    name = likeliest(node.classes)
    shown = "" if name == "neutral" and not node.children else name
    return Box(
        node.start,
        node.end,
        title=name if node.children else node.text,
        note=node.tag if node.children else " · ".join(filter(None, (node.tag, shown))),
        colour=class_colour(name),
        children=tuple(map(boxes, _below(node))),
        tip=_shares(node.classes).capitalize(),
        edge=node.gate,
    )


def _below(node: SyntaxNode) -> tuple[SyntaxNode, ...]:
    """A sentence of one word would be drawn on top of that word."""
    return node.children if len(node.children) > 1 else ()


def tree_html(tree: SyntaxNode) -> str:
    return figure(boxes(tree), "Sentiment of each phrase", deep=bool(tree.tag))


def classes_html(verdict: SyntaxVerdict) -> str:
    items = "".join(
        f"<li>{html.chip(class_colour(name), name)} {share:.0%}</li>"
        for name, share in verdict.classes.items()
    )
    is_sum = len(verdict.classes) > 3 and verdict.label != "neutral"
    summed = f" is the sum of {verdict.label} and very {verdict.label}:" if is_sum else ""
    return f'<p>{html.verdict_chip(verdict)}{summed}</p><ul class="legend">{items}</ul>'


def reason(explanation: SyntaxExplanation) -> str:
    """Name the shortest phrase that clearly has the verdict's class, or the most telling word."""
    label = explanation.label
    tree = explanation.leading_sentence.tree
    if label == "neutral":
        return "No clear sentiment."
    if not tree.tag:
        after = [three_way(word.classes)[label] for word in tree.children]
        gains = [now - before for now, before in zip(after, [*after[1:], 0.4], strict=True)]
        word = tree.children[gains.index(max(gains))]
        return f"Largest step towards {label}: “{shortened(word.text, 100)}”."
    while tree.children:
        best = max(tree.children, key=lambda child: three_way(child.classes)[label])
        if three_way(best.classes)[label] < _CLEAR:
            break
        tree = best
    return f"{label.capitalize()} phrase: “{shortened(tree.text, 100)}”."


def to_text(explanation: SyntaxExplanation) -> str:
    def outline(node: SyntaxNode) -> Iterator[str]:
        word = "" if node.children else f"“{printable(node.text)}”"
        gate = "" if node.gate is None else f", gate {node.gate:.2f}"
        yield " ".join(filter(None, (node.tag, word, likeliest(node.classes)))) + gate
        yield from branches(list(map(outline, node.children)))

    heading = f"{explanation.label.capitalize()} ({_shares(explanation.classes)})"
    return sections(heading, [(s.weight, outline(s.tree)) for s in explanation.sentences])


def to_brackets(explanation: SyntaxExplanation) -> str:
    """Return a line for each sentence, labelled 0 to 4 as in SST."""

    def bracketed(node: SyntaxNode) -> str:
        inner = " ".join(map(bracketed, node.children)) or bracket_word(printable(node.text))
        return f"({FIVE_CLASSES.index(likeliest(node.classes))} {inner})"

    return "\n".join(bracketed(sentence.tree) for sentence in explanation.sentences)


def body(explanation: SyntaxExplanation) -> str:
    def drawn(tree: SyntaxNode) -> str:
        return f'<p class="words">{in_html(tree.text)}</p>{tree_html(tree)}'

    heading = classes_html(explanation) + html.warnings_html(explanation.warnings)
    return html.sections(explanation, heading, drawn)
