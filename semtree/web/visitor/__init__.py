"""What belongs to one visitor, and how their browser keeps it."""

from semtree.web.visitor.own_lexicon import keep_in_browser, lexicon, lexicon_for, set_lexicon

__all__ = ["keep_in_browser", "lexicon", "lexicon_for", "set_lexicon"]
