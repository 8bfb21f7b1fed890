"""An explanation as HTML: the pieces that the app shows, and a page that stands alone."""

import re
from importlib.resources import files

from semtree.explanation import Explanation, Node, Verdict
from semtree.grammar import NAMES
from semtree.render.dot import leaf_note
from semtree.render.graphviz import to_svg
from semtree.render.palette import INK, colour
from semtree.render.quoting import in_html, shortened
from semtree.render.reasoning import reasoning

STYLE = (files("semtree.render") / "style.css").read_text("utf-8")
_LABEL_OF = {"negative": "N", "neutral": "O", "positive": "P"}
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


def verdict_html(verdict: Verdict) -> str:
    shares = "".join(
        f'<span>{name}</span><div class="bar" style="{_colours(_LABEL_OF[name])}">'
        f'<div style="width:{share:.1%}"></div></div><span>{share:.0%}</span>'
        for name, share in reversed(verdict.probabilities.items())
    )
    return (
        f'<div class="verdict"><strong class="chip" style="{_colours(_LABEL_OF[verdict.label])}">'
        f'{verdict.label.capitalize()}</strong><div class="shares">{shares}</div></div>'
    )


def warnings_html(explanation: Explanation) -> str:
    return "".join(f'<p class="warning">{in_html(w)}</p>' for w in explanation.warnings)


def sentences_html(explanation: Explanation) -> str:
    """Return a table of the sentences, with each one's verdict and weight."""
    rows = "".join(
        f'<tr><td>{number}</td><td><span class="chip" style="{_colours(s.tree.label)}">{s.label}'
        f"</span></td><td>{s.weight:.0%}</td><td>{in_html(s.tree.text)}</td></tr>"
        for number, s in enumerate(explanation.sentences, 1)
    )
    heading = "<tr><th></th><th>Verdict</th><th>Weight</th><th>Sentence</th></tr>"
    return f'<div class="sentences" tabindex="0"><table>{heading}{rows}</table></div>'


def words_html(tree: Node) -> str:
    """Return the sentence as it was written, with each word that has a role coloured and named."""
    parts, position = [], 0
    for leaf in tree.leaves():
        if note := leaf_note(leaf):
            idle = " idle" if leaf.rule == "cancelled" else ""
            parts.append(
                f'{in_html(tree.text[position : leaf.start - tree.start])}<span class="chip{idle}" '
                f'style="{_colours(leaf.label)}">{in_html(leaf.text)}<small>{note}</small></span>'
            )
            position = leaf.end - tree.start
    return f'<p class="words">{"".join(parts)}{in_html(tree.text[position:])}</p>'


def tree_html(explanation: Explanation, sentence: int, *, full: bool) -> str:
    """The drawing shrinks to fit only while its words stay legible; after that it scrolls."""
    svg = to_svg(explanation, full=full, sentence=sentence)
    points = float(re.split('width="|pt"', svg, maxsplit=2)[1])
    size = f"min-width:{points * 0.95:.0f}px;max-width:{points * 1.33:.0f}px"
    return (
        '<figure class="tree" tabindex="0" aria-label="Semantic tree">'
        f'<div style="{size}">{svg}</div></figure>'
    )


def reasoning_html(tree: Node) -> str:
    steps = "".join(f"<li>{in_html(step)}</li>" for step in reasoning(tree))
    return f'<ol class="reasoning">{steps}</ol>'


def legend_html() -> str:
    items = "".join(
        f'<li><span class="chip" style="{_colours(role)}">{NAMES[role]}</span> {meaning}</li>'
        for role, meaning in _MEANINGS.items()
    )
    idle = f'<li><span class="chip idle" style="{_colours("O")}">idle</span> does not act here</li>'
    return f'<ul class="legend">{items}{idle}</ul>'


def to_html(explanation: Explanation, *, full: bool = False) -> str:
    """Return a page that needs no other file and runs no script."""
    parts = [verdict_html(explanation), warnings_html(explanation)]
    for at, sentence in enumerate(explanation.sentences):
        if len(explanation.sentences) > 1:
            parts.append(
                f"<h3>Sentence {at + 1}: {sentence.label}, weight {sentence.weight:.0%}</h3>"
            )
        parts += [words_html(sentence.tree), tree_html(explanation, at, full=full)]
        parts.append(reasoning_html(sentence.tree))
    parts += ["<h3>Legend</h3>", legend_html(), f"<p>Model: {in_html(explanation.model)}</p>"]
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>semtree: {in_html(shortened(explanation.text, 60))}</title>
<style>
body {{ font-family: system-ui, sans-serif; max-width: 70rem; margin: 2rem auto; padding: 0 1rem; }}
{STYLE}</style>
<body class="semtree">
{"".join(parts)}
</body>
</html>"""
