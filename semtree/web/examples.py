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
