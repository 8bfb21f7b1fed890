"""An explanation as HTML: the pieces that the app shows, and a page that stands alone."""

import re
from collections.abc import Iterable
from importlib.resources import files

from semtree.explanation import Explanation, Node, Verdict
from semtree.grammar import NAMES
from semtree.quoting import in_html, shortened
from semtree.render.boxes import Box, Marks, leaf_note, tree_boxes
from semtree.render.dot import boxes_dot
from semtree.render.graphviz import dot_svg
from semtree.render.palette import INK, LABEL_OF, colour
from semtree.render.reasoning import reasoning

STYLE = (files("semtree.render") / "style.css").read_text("utf-8")
_MEANINGS = {
    "P": "praise",
    "N": "complaint",
    "O": "neither",
    "D": "reverses: not, never",
    "I": "did not happen: would, if",
    "+": "counts more: but",
    "-": "counts less: although",
}


def _colours(label: str) -> str:
    fill, border = colour(label)
    return f"--ink:{INK};--fill:{fill};--border:{border}"


def percent(share: float, decimals: int = 0) -> str:
    """Only 0 reads as 0%, and only 1 as 100%."""
    least = 10 ** -(decimals + 2)
    if 0 < share < least / 2 or 1 - least / 2 < share < 1:
        return f"under {least:.{decimals}%}" if share < 0.5 else f"over {1 - least:.{decimals}%}"
    return f"{share:.{decimals}%}"


def chip(label: str, markup: str) -> str:
    return f'<span class="chip" style="{_colours(label)}">{markup}</span>'


def verdict_chip(verdict: Verdict) -> str:
    share = verdict.probabilities[verdict.label]
    return chip(LABEL_OF[verdict.label], f"<b>{verdict.label.capitalize()}</b> {share:.0%}")


def verdict_html(verdict: Verdict) -> str:
    shares = "".join(
        f'<span>{name}</span><div class="bar" style="{_colours(LABEL_OF[name])}">'
        f'<div style="width:{share:.1%}"></div></div><span>'
        f"{f'{share:.0%}' if share else 'no tree'}</span>"
        for name, share in reversed(verdict.probabilities.items())
    )
    return (
        f'<div class="verdict"><strong class="chip" style="{_colours(LABEL_OF[verdict.label])}">'
        f'{verdict.label.capitalize()}</strong><div class="shares">{shares}</div></div>'
    )


def notices_html(explanation: Explanation) -> str:
    """Return the warnings, and which words took their role from a lexicon."""
    leaves = (leaf for s in explanation.sentences for leaf in s.tree.leaves())
    entries = ", ".join(dict.fromkeys(f"“{leaf.entry}”" for leaf in leaves if leaf.entry))
    note = f"<p><small>Lexicon entries apply to {in_html(entries)}.</small></p>" if entries else ""
    return warnings_html(explanation.warnings) + note


def warnings_html(warnings: Iterable[str]) -> str:
    return "".join(f'<p class="warning">{in_html(warning)}</p>' for warning in warnings)


def sentences_html(explanation: Explanation) -> str:
    """Return the text with each sentence in its verdict's colour, as strong as its weight."""
    heaviest = max(s.weight for s in explanation.sentences)
    parts = (
        f'<span class="sentence" data-start="{s.start}" data-end="{s.end}" '
        f'style="{_colours(s.tree.label)};--weight:{10 + 40 * s.weight / heaviest:.0f}%">'
        f"{in_html(s.tree.text)} <small>{s.label}, weight {s.weight:.0%}</small></span>"
        for s in explanation.sentences
    )
    return f'<p class="sentences">{" ".join(parts)}</p>'


def words_html(tree: Node) -> str:
    """Return the sentence as it was written, with each word that has a role coloured and named."""
    parts, position = [], 0
    for leaf in tree.leaves():
        look, note = 'class="word"', leaf_note(leaf)
        if note:
            idle = " idle" if leaf.rule == "cancelled" else ""
            look, note = (
                f'class="word chip{idle}" style="{_colours(leaf.label)}"',
                f"<small>{note}</small>",
            )
        parts.append(
            f"{in_html(tree.text[position : leaf.start - tree.start])}<span {look} "
            f'data-start="{leaf.start}" data-end="{leaf.end}">{in_html(leaf.text)}{note}</span>'
        )
        position = leaf.end - tree.start
    return f'<p class="words">{"".join(parts)}</p>'


def tree_html(tree: Node, *, full: bool, marks: Marks | None = None) -> str:
    return figure(tree_boxes(tree, full=full, marks=marks), "Semantic tree", deep=full)


def figure(boxes: Box, title: str, *, deep: bool) -> str:
    """The drawing shrinks to fit only while its words stay legible; after that it scrolls."""
    svg = dot_svg(boxes_dot([boxes], deep=deep))
    points = float(re.split('width="|pt"', svg, maxsplit=2)[1])
    size = f"min-width:{points * 0.8:.0f}px;max-width:{points * 1.33:.0f}px"
    return (
        f'<figure class="tree" tabindex="0" aria-label="{title}">'
        f'<div style="{size}">{svg}</div></figure>'
    )


def reasoning_html(tree: Node) -> str:
    steps = "".join(f"<li>{in_html(step)}</li>" for step in reasoning(tree))
    return f'<ol class="reasoning">{steps}</ol>'


def legend_html() -> str:
    items = "".join(
        f"<li>{chip(role, NAMES[role])} {meaning}</li>" for role, meaning in _MEANINGS.items()
    )
    idle = f'<li><span class="chip idle" style="{_colours("O")}">idle</span> does not act here</li>'
    return f'<ul class="legend">{items}{idle}</ul>'


def styled(markup: str) -> str:
    """Return markup with its own style, for a notebook."""
    return f'<style>{STYLE}</style><div class="semtree">{markup}</div>'


def fragment(explanation: Explanation) -> str:
    return styled(_body(explanation, full=False))


def to_html(explanation: Explanation, *, full: bool = False) -> str:
    return page(shortened(explanation.text, 60), _body(explanation, full=full))


def _body(explanation: Explanation, *, full: bool) -> str:
    parts = [verdict_html(explanation), notices_html(explanation)]
    if edits := "; ".join(edit.describe(explanation.text) for edit in explanation.edits):
        parts.append(f"<p><b>What-if:</b> {in_html(edits)}.</p>")
    for at, sentence in enumerate(explanation.sentences):
        if len(explanation.sentences) > 1:
            parts.append(
                f"<h3>Sentence {at + 1}: {sentence.label}, weight {sentence.weight:.0%}</h3>"
            )
        tree = sentence.tree
        parts += [words_html(tree), tree_html(tree, full=full), reasoning_html(tree)]
    parts += ["<h3>Legend</h3>", legend_html(), f"<p>Model: {in_html(explanation.model)}</p>"]
    return "".join(parts)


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
