"""The app's own example texts. Each kind of rule has its example in the grammar."""

from semtree.core.grammar.definition import WORD, Grammar

# Explain opens on the first.
EXAMPLES = {
    "Contrast": "The room was beautiful, but the staff were not helpful.",
    "Whole review": (
        "I bought this kettle in March. People said it was flimsy. It looks nice, but it is "
        "terribly noisy. The lid broke after a month. Please sell spare parts."
    ),
    "Plain fact": "The parcel arrived on Tuesday.",
}

SAMPLES = """The bass on these speakers is sick.
The plot was unpredictable.
The steering is unpredictable, but the seats are cheap."""


def offered(grammar: Grammar) -> dict[str, str]:
    """Return the app's examples and then those of the grammar's kinds of rule, by their titles."""
    return EXAMPLES | {
        f"{name.capitalize()}: {kind.example}": kind.example
        for name, kind in grammar.kinds.items()
        if kind.example and name != WORD
    }
