"""What belongs to one visitor, and how their browser keeps it."""

from semtree.web.visitor.identity import key
from semtree.web.visitor.local_storage import is_known
from semtree.web.visitor.own_lexicon import add_entry, lexicon, lexicon_for, set_lexicon

__all__ = ["add_entry", "is_known", "key", "lexicon", "lexicon_for", "set_lexicon"]
