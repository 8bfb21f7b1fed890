"""What belongs to one visitor, and how their browser keeps it."""

from semtree.web.visitor.identity import key
from semtree.web.visitor.local_storage import is_known
from semtree.web.visitor.own_lexicon import lexicon, lexicon_for, set_lexicon

__all__ = ["is_known", "key", "lexicon", "lexicon_for", "set_lexicon"]
