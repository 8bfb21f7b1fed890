"""An explanation as HTML: the pieces that the app shows, and a page that stands alone."""

from collections.abc import Callable, Iterable
from importlib.resources import files
from itertools import zip_longest
from typing import Any

from semtree.core.grammar.definition import CANCELLED, WORD, Grammar
from semtree.core.results.explanation import Explanation, Node, SentenceExplanation
from semtree.core.results.verdicts import TextResult, Verdict
from semtree.render.boxes import Marks, all_marks, leaf_note, tree_boxes
from semtree.render.figures import figure
from semtree.render.marked_text import marked_text_html
from semtree.render.numbers import signed
from semtree.render.palette import Colour, class_colour, css_colours, label_colour
from semtree.render.reasoning import compromise, doubt, opinion_lines, reasoning
from semtree.util.quoting import in_html

STYLE = (files("semtree.render") / "style.css").read_text("utf-8")


def percent(share: float, decimals: int = 0) -> str:
    """Only 0 reads as 0%, and only 1 as 100%."""
    least = 10 ** -(decimals + 2)
    if 0 < share < least / 2 or 1 - least / 2 < share < 1:
        return f"under {least:.{decimals}%}" if share < 0.5 else f"over {1 - least:.{decimals}%}"
    return f"{share:.{decimals}%}"


def chip(colour: Colour, markup: str) -> str:
    return f'<span class="chip" style="{css_colours(colour)}">{markup}</span>'


def verdict_chip(verdict: Verdict) -> str:
    share = verdict.probabilities[verdict.label]
    return chip(class_colour(verdict.label), f"<b>{verdict.label.capitalize()}</b> {share:.0%}")


def verdict_html(verdict: Verdict) -> str:
    shares = "".join(
        f'<span>{name}</span><div class="bar" style="{css_colours(class_colour(name))}">'
        f'<div style="width:{share:.1%}"></div></div><span>'
        f"{f'{share:.0%}' if share else 'ruled out'}</span>"
        for name, share in reversed(verdict.probabilities.items())
    )
    colours, strength = css_colours(class_colour(verdict.label)), ""
    if isinstance(verdict, Explanation) and verdict.strength:
        strength = f'<span class="strength">strength {signed(verdict.strength)} of ±3</span>'
    return (
        f'<div class="verdict"><strong class="chip" style="{colours}">'
        f'{verdict.label.capitalize()}</strong><div class="shares">{shares}</div>'
        f"{strength}</div>"
    )


def notices_html(explanation: Explanation) -> str:
    """Return the warnings, any verdict that no sentence has, and the lexicon's part."""
    leaves = (leaf for s in explanation.sentences for leaf in s.tree.leaves())
    entries = ", ".join(dict.fromkeys(f"“{leaf.entry}”" for leaf in leaves if leaf.entry))
    note = f"<p><small>Lexicon entries apply to {in_html(entries)}.</small></p>" if entries else ""
    return warnings_html(filter(None, (*explanation.warnings, compromise(explanation)))) + note


def warnings_html(warnings: Iterable[str]) -> str:
    return "".join(f'<p class="warning">{in_html(warning)}</p>' for warning in warnings)


def sentences_html(explanation: TextResult[Any]) -> str:
    """Return the text with each sentence in its verdict's colour, as strong as its weight."""
    heaviest = max(s.weight for s in explanation.sentences)
    parts = (
        f'<span class="sentence" data-start="{s.start}" data-end="{s.end}" '
        f'style="{css_colours(class_colour(s.label))};'
        f'--weight:{10 + 40 * s.weight / heaviest:.0f}%">'
        f"{in_html(s.tree.text)} <small>{s.label} {s.probabilities[s.label]:.0%}, "
        f"weight {s.weight:.0%}</small></span>"
        for s in explanation.sentences
    )
    return f'<p class="sentences" tabindex="0">{" ".join(parts)}</p>'


def words_html(tree: Node) -> str:
    """Return the sentence as it was written, with each word that has a role coloured and named."""
    parts, position = [], 0
    leaves = tree.leaves()
    for leaf, following in zip_longest(leaves, leaves[1:]):
        look, note = 'class="word"', leaf_note(leaf)
        if note:
            idle = " idle" if leaf.rule == CANCELLED else ""
            colours = css_colours(label_colour(leaf.label, leaf.grammar))
            look = f'class="word chip{idle}" style="{colours}"'
            runs_on = following and following.label == leaf.label in leaf.grammar.parts
            note = "" if runs_on else f"<small>{note}</small>"  # a run of parts is named once
        parts.append(
            f"{in_html(tree.text[position : leaf.start - tree.start])}<span {look} "
            f'data-start="{leaf.start}" data-end="{leaf.end}">{in_html(leaf.text)}{note}</span>'
        )
        position = leaf.end - tree.start
    return f'<p class="words">{"".join(parts)}</p>'


def tree_html(tree: Node, *, full: bool, marks: Marks | None = None) -> str:
    return figure(tree_boxes(tree, full=full, marks=marks), "Semantic tree", deep=full)


def reasoning_html(tree: Node) -> str:
    steps = "".join(f"<li>{in_html(step)}</li>" for step in reasoning(tree))
    return f'<ol class="reasoning">{steps}</ol>'


def doubt_html(sentence: SentenceExplanation) -> str:
    return f'<p class="warning">{in_html(said)}</p>' if (said := doubt(sentence)) else ""


def opinions_html(explanation: Explanation) -> str:
    items = "".join(f"<li>{in_html(line)}</li>" for line in opinion_lines(explanation))
    return f'<h3>Opinions</h3><ul class="reasoning">{items}</ul>' if items else ""


def legend_html(grammar: Grammar, trees: Iterable[Node] | None = None) -> str:
    """Say what the roles and the kinds of rule in some trees mean; by default, every role."""
    nodes = [node for tree in trees or () for node in tree.walk()]
    roles = {*grammar.plain.values(), *(node.role for node in nodes)} if nodes else grammar.roles
    items = [
        f"{chip(label_colour(role, grammar), label.name)} {in_html(label.meaning)}"
        for role in grammar.roles
        if (label := grammar.labels[role]).meaning and role in roles
    ]
    used = {node.rule for node in nodes}
    if CANCELLED in used or (grammar.operators and not nodes):
        grey = css_colours(class_colour("neutral"))
        items.append(f'<span class="chip idle" style="{grey}">idle</span> does not act here')
    items += [
        f'<b class="kind" style="--border:{kind.colour}">{name}</b> {in_html(kind.about)}'
        for name, kind in grammar.kinds.items()
        if name in used and kind.about and name not in (WORD, CANCELLED)
    ]
    return f'<ul class="legend">{"".join(f"<li>{item}</li>" for item in items)}</ul>'


def styled(markup: str) -> str:
    """Return markup with its own style, for a notebook."""
    return f'<style>{STYLE}</style><div class="semtree">{markup}</div>'


def body(explanation: Explanation, *, full: bool, before: Explanation | None = None) -> str:
    marks = all_marks(explanation, before, full=full)
    doubts = {sentence.start: doubt_html(sentence) for sentence in explanation.sentences}

    def drawn(tree: Node) -> str:
        drawing = tree_html(tree, full=full, marks=marks)
        return words_html(tree) + drawing + reasoning_html(tree) + doubts[tree.start]

    heading = verdict_html(explanation) + notices_html(explanation)
    if len(explanation.sentences) > 1:
        heading += marked_text_html(explanation)
    edits = [edit.describe(explanation.text, explanation.grammar) for edit in explanation.edits]
    if edits:
        heading += f"<p><b>What-if:</b> {in_html('; '.join(edits))}.</p>"
    legend = legend_html(explanation.grammar, [s.tree for s in explanation.sentences])
    ending = f"{opinions_html(explanation)}<h3>Legend</h3>{legend}"
    return sections(explanation, heading, drawn, ending)


def sections(
    result: TextResult[Any], heading: str, drawn: Callable[[Any], str], ending: str = ""
) -> str:
    """Lay out a result of any kind of model. `drawn` gives the markup of a sentence's tree."""
    parts = [heading]
    for number, sentence in enumerate(result.sentences, 1):
        if len(result.sentences) > 1:
            title = f"Sentence {number}: {sentence.label}, weight {sentence.weight:.0%}"
            parts.append(f"<h3>{title}</h3>")
        parts.append(drawn(sentence.tree))
    return "".join([*parts, ending, f"<p>Model: {in_html(result.model)}</p>"])


def page(title: str, body: str) -> str:
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>semtree: {in_html(title)}</title>
<style>
body {{ font-family: system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }}
{STYLE}</style>
<body class="semtree">
{body}
</body>
</html>"""
