"""Colours, after Okabe and Ito's set for colour-blind readers.

Every shape is dark text on a pale fill, so one palette serves light and dark pages. Colour is
never the only cue: each shape also names its label.
"""

from typing import NamedTuple

from semtree.core.grammar.definition import Grammar

INK = "#1a1d21"
FAINT_INK = "#454b54"
LINE = "#8a919c"
PURPLES = ("#f1f2f4", "#dcc0f8", "#bb83f2")  # for shares, under text in INK


class Colour(NamedTuple):
    fill: str
    border: str


_CLASS_COLOURS = {
    "very negative": Colour("#f5a26a", "#9c4400"),
    "negative": Colour("#fbcfae", "#d55e00"),
    "neutral": Colour("#f1f2f4", "#a5abb4"),
    "positive": Colour("#c5e2f7", "#0072b2"),
    "very positive": Colour("#86c3ee", "#004f7c"),
}


def css_colours(colour: Colour) -> str:
    """Return the custom properties by which style.css paints a chip."""
    return f"--ink:{INK};--fill:{colour.fill};--border:{colour.border}"


def class_colour(name: str) -> Colour:
    """Return the colour of one of the three classes, or of the five."""
    return _CLASS_COLOURS[name]


def label_colour(symbol: str, grammar: Grammar) -> Colour:
    return Colour(grammar.labels[symbol].fill, grammar.labels[symbol].border)


def mark_colour(mark: str) -> str:
    """The border of a marked box. It must stand out on light and dark pages."""
    return "#009e73" if mark == "shared" else "#a855f7"
