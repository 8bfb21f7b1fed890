"""From text as people write it to sentences of words, with offsets into the original."""

from semtree.text.non_answers import is_non_answer
from semtree.text.segment import Document, Input, Word, segment

__all__ = ["Document", "Input", "Word", "is_non_answer", "segment"]
