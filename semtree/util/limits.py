"""Limits on a text. They are checked before anything slow is imported or run."""

from semtree.util.errors import SemtreeError

MAX_CHARACTERS = 200_000
MAX_SENTENCE_WORDS = 80  # a longer sentence is split
MAX_GIVEN_WORDS = 200  # the same, for a list of words


def checked_text(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise SemtreeError(
            f"the text has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}"
        )
    if not text.strip():
        raise SemtreeError("the text is empty")
    return text
