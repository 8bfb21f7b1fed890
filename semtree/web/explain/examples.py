"""The app's own example texts. Each kind of rule has its example in the grammar."""

from semtree.core.grammar import WORD, Grammar

# Explain opens on the first.
EXAMPLES = {
    "Contrast": "The room was beautiful, but the staff were not helpful.",
    "Plain fact": "The parcel arrived on Tuesday.",
    "Whole review": (
        "I bought this kettle in March. It looks nice, but it is terribly noisy. "
        "The lid broke after a month. I would not buy it again."
    ),
}

SAMPLES = """The bass on these speakers is sick.
The plot was unpredictable.
The steering is unpredictable, but the seats are cheap."""


def rule_examples(grammar: Grammar) -> dict[str, str]:
    """Return the example of each kind of rule that has one, under a title that quotes it."""
    return {
        f"{name.capitalize()}: {kind.example}": kind.example
        for name, kind in grammar.kinds.items()
        if kind.example and name != WORD
    }
