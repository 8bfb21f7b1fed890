"""The examples on the Explain page. The first is the one that it opens on."""

EXAMPLES = {
    "Contrast": "The room was beautiful, but the staff were not helpful.",
    "Negation": "The plot is never boring.",
    "Concession": "Although the battery is weak, the camera is excellent.",
    "What might have been": "This could have been a wonderful film.",
    "Plain fact": "The parcel arrived on Tuesday.",
    "Whole review": (
        "I bought this kettle in March. It looks nice, but it is terribly noisy. "
        "The lid broke after a month. I would not buy it again."
    ),
}

SAMPLES = """The bass on these speakers is sick.
The plot was unpredictable.
The steering is unpredictable, but the seats are cheap."""

# For each kind of rule: what it does, and a sentence that needs it.
RULES = {
    "propagation": ("A polarity passes up through neutral words.", "The soup is delicious."),
    "negation": ("A negator reverses what it applies to.", "The plot is never boring."),
    "priority": (
        "“But” makes a clause count more, and “although” makes one count less.",
        "Although it is slow, it is reliable.",
    ),
    "conflict": (
        "When praise meets complaint, the side that counts more wins.",
        "It is pretty, but it is useless.",
    ),
    "irrealis": (
        "What is only imagined does not count.",
        "It could have been great, but it is dull.",
    ),
    "word": ("Each word keeps its role.", "Not bad."),
    "cancelled": (
        "An operator can be idle, and is then neutral.",
        "It is not only fast but reliable.",
    ),
    "outweighing": (
        "With no “but” to decide, one side still has to win.",
        "Great food, terrible service.",
    ),
    "counterfactual": (
        "What might have been implies that it was not.",
        "This could have been a wonderful film.",
    ),
    "reinforcement": (
        "A marked clause may agree with its neighbour.",
        "The book is good, but the film is wonderful.",
    ),
    "glue": ("Any two labels may make any label, so no rule gives a reason.", "It is not bad."),
}
