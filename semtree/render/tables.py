"""HTML for the Lexicon, Compare and Grammar pages."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from semtree.core.grammar.definition import Grammar
from semtree.core.parse import Parse
from semtree.core.results.comparison import Comparison, baseline_f1
from semtree.core.results.explanation import Explanation, Node
from semtree.render.boxes import parse_boxes
from semtree.render.figures import figure
from semtree.render.html import chip, tree_html, verdict_chip, warnings_html, words_html
from semtree.render.numbers import signed
from semtree.render.palette import label_colour
from semtree.util.quoting import in_html

if TYPE_CHECKING:
    from semtree.models.semantic.model import Rule


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], kind: str = "") -> str:
    """The cells are markup already."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return f'<div class="table {kind}" tabindex="0"><table><tr>{head}</tr>{body}</table></div>'


def before_and_after_html(pairs: Sequence[tuple[Explanation, Explanation]]) -> str:
    def cell(explanation: Explanation, note: str = "") -> str:
        words = "".join(words_html(sentence.tree) for sentence in explanation.sentences)
        warnings = warnings_html(explanation.warnings)
        return f"{verdict_chip(explanation)}{note}{words}{warnings}"

    rows = (
        (cell(before), cell(after, " <b>changed</b>" if after.label != before.label else ""))
        for before, after in pairs
    )
    return table(("Without your entries", "With them"), rows, "pairs")


def comparison_html(
    found: Mapping[str, Explanation], comparisons: Mapping[str, Comparison], parse: Parse
) -> str:
    rows = [
        (name, verdict_chip(found[name]), f"{c.f1:.0f}", str(len(c.shared)), str(len(c.crossing)))
        for name, c in comparisons.items()
    ]
    rows.append(("Right-branching baseline", "", f"{baseline_f1(parse):.0f}", "", ""))
    return table(("Model", "Verdict", "Tree F1", "Shared", "Crossing"), rows) + (
        "<p><small>A phrase is <i>shared</i> if the parse has it too, and <i>crosses</i> if it "
        "cuts through one of the parse's.</small></p>"
    )


def compared_html(tree: Node, comparison: Comparison) -> str:
    nodes = tree.by_words()
    kinds = {"shared": comparison.shared, "crosses": comparison.crossing}
    marks = {(nodes[s].start, nodes[s].end): mark for mark, spans in kinds.items() for s in spans}
    return tree_html(tree, full=True, marks=marks)


def parse_html(parse: Parse, comparison: Comparison) -> str:
    kinds = {"shared": comparison.shared, "crosses": comparison.crossed}
    marks = {span: mark for mark, spans in kinds.items() for span in spans}
    return figure(parse_boxes(parse, marks), "Constituency parse", deep=True)


def crowd_html(tree: Parse) -> str:
    return figure(parse_boxes(tree, sentiment=True), "Human phrase labels", deep=True)


def _symbol(symbol: str, grammar: Grammar) -> str:
    return chip(label_colour(symbol, grammar), symbol)


def symbols_html(grammar: Grammar, symbols: Iterable[str] | None = None) -> str:
    """List labels with their names and meanings; by default, all of them."""
    items = "".join(
        f"<li>{_symbol(symbol, grammar)}<div><b>{label.name}</b> "
        f"<small>{in_html(label.meaning)}</small></div></li>"
        for symbol in symbols or grammar.symbols
        for label in [grammar.labels[symbol]]
    )
    return f'<ul class="symbols">{items}</ul>'


def rules_html(rules: Iterable["Rule"], grammar: Grammar) -> str:
    items = "".join(
        f"<li>{' '.join(_symbol(x, grammar) for x in rule.children)} → "
        f"{_symbol(rule.parent, grammar)} <span>{signed(rule.score)}</span></li>"
        for rule in rules
    )
    return f'<ul class="rules" aria-label="Rules and their learned scores">{items}</ul>'
