"""Colours, after Okabe and Ito's set for colour-blind readers.

Every shape is dark text on a pale fill, so one palette serves light and dark pages. Colour is
never the only cue: each shape also names its label.
"""

from typing import NamedTuple

INK = "#1a1d21"
FAINT_INK = "#454b54"
LINE = "#8a919c"
PURPLES = ("rgba(138,145,156,0.1)", "rgba(168,85,247,0.55)", "rgb(126,34,206)")  # for shares
LABEL_OF = {"negative": "N", "neutral": "O", "positive": "P"}


class Colour(NamedTuple):
    fill: str
    border: str


_COLOURS = {
    "P": Colour("#c5e2f7", "#0072b2"),
    "N": Colour("#fbcfae", "#d55e00"),
    "PP": Colour("#86c3ee", "#004f7c"),
    "NN": Colour("#f5a26a", "#9c4400"),
    "O": Colour("#f1f2f4", "#a5abb4"),
    "D": Colour("#f1d2e5", "#b3578c"),
    "I": Colour("#c3ecdd", "#009e73"),
    "+": Colour("#f9f0a0", "#a39200"),
    "-": Colour("#fdfadf", "#a39200"),
}


def colour(label: str) -> Colour:
    return _COLOURS.get(label) or _COLOURS[label[0]]


def class_colour(name: str) -> Colour:
    return _COLOURS[LABEL_OF[name]]


def mark_colour(mark: str) -> str:
    """The border of a marked box. It must stand out on light and dark pages."""
    return "#009e73" if mark == "shared" else "#a855f7"
