"""Model-written sentences that ship with semtree, so that teaching needs no corpus."""

from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from itertools import cycle

_COMPARED = 150  # the first lines of everyday.txt, which are never trained on
# Sentences without and with a negator, and the words that fill them.
_FRAMES = {
    (
        ("The {thing} is {word}.", "The {thing} is not {word}."),
        ("This {thing} was {word}.", "This {thing} wasn't {word}."),
        ("It is a {word} {thing}.", "It is not a {word} {thing}."),
    ): "good great nice pleasant helpful reliable comfortable bad terrible boring disappointing",
    (
        ("I {word} this {thing}.", "I don't {word} this {thing}."),
        ("I can {word} this {thing}.", "I can't {word} this {thing}."),
        ("We would {word} the {thing}.", "We would not {word} the {thing}."),
        ("You can {word} their {thing}.", "You cannot {word} their {thing}."),
    ): "recommend like enjoy trust love praise",
    (
        ("We had {word} with the {thing}.", "We had no {word} with the {thing}."),
        ("My {thing} has given me {word}.", "My {thing} has never given me {word}."),
    ): "problems trouble joy",
}


def texts_to_compare() -> list[str]:
    return _lines()[:_COMPARED]


def texts_to_rehearse() -> list[str]:
    return _lines()[_COMPARED:]


def plain_negations(things: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Yield short opinions on these things, each without and with a negator."""
    nouns = cycle(things)
    for frames, words in _FRAMES.items():
        for word in words.split():
            for plain, negated in frames:
                fields = {"thing": next(nouns), "word": word}
                yield plain.format(**fields), negated.format(**fields)


@cache
def _lines() -> list[str]:
    return (files("semtree.training.teaching") / "everyday.txt").read_text("utf-8").splitlines()
