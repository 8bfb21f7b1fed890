"""A user's lexicon: its entries, its files, and finding the entries in a sentence."""

from semtree.lexicon.entries import Lexicon

__all__ = ["Lexicon"]
