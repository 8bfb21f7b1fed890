"""From text as people write it to sentences of words, with offsets into the original."""

from semtree.text.segment import Document, Input, Word, segment

__all__ = ["Document", "Input", "Word", "segment"]
