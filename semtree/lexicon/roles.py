"""The ways in which a lexicon may spell a role."""

import re
import unicodedata
from functools import cache

from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.files import vocabulary

_SCORE = re.compile(r"([+\-\u2212]?)(\d+(?:[.,]\d+)?|[.,]\d+)(?:e[+-]?\d+)?")
_BOOKKEEPING = re.compile(r"^\(([\d.,]+)\)$|^([\d.,]+)-$")  # (2) and 2- for -2
_DASHES = str.maketrans("\u2212\u2013", "--")


def role_of(given: object, grammar: Grammar | None = None) -> str | None:
    """Return the role for its symbol or name; a number, as in VADER's list, gives that of its sign.

    The roles are the shipped grammars', and those of `grammar`.
    """
    text = unicodedata.normalize("NFKC", str(given)).strip().lower()
    text = _BOOKKEEPING.sub(r"-\1\2", re.sub(r"(?<=\w)\.$", "", text))
    if score := _SCORE.fullmatch(text):
        polar = "positive" if score[1] in ("", "+") else "negative"
        return (grammar or vocabulary()).plain[polar if score[2].strip("0.,") else "neutral"]
    return _spellings(grammar).get(text.translate(_DASHES))


def known_roles(grammar: Grammar | None = None) -> dict[str, str]:
    """Return the name of each role that `role_of` knows."""
    grammars = filter(None, (vocabulary(), grammar))
    return {role: g.labels[role].name for g in grammars for role in g.entry_roles}


@cache
def _spellings(grammar: Grammar | None) -> dict[str, str]:
    return {
        spelling.lower(): role
        for own in filter(None, (vocabulary(), grammar))
        for role in own.entry_roles
        for spelling in (role, own.labels[role].name, *own.labels[role].aliases)
    }
