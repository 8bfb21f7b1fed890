"""The spelling under which a lexicon keeps a phrase, and the checks on its entries."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from semtree.core.grammar.definition import Grammar
from semtree.lexicon.roles import known_roles, role_of
from semtree.util.errors import SemtreeError
from semtree.util.quoting import shortened

MAX_ENTRY_CHARACTERS = 1_000  # the matcher's memory grows with the square of an entry's length
_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")


class GivenEntry(NamedTuple):
    """An entry as the user wrote it."""

    phrase: object
    role: object
    place: str | None = None  # in a file, for errors


def key_of(phrase: str) -> str:
    """Return a phrase in small letters, with plain apostrophes and single spaces."""
    if not phrase.isascii():
        from ftfy import fix_encoding

        phrase = unicodedata.normalize("NFC", fix_encoding(phrase)).replace("\u2019", "'")
    return " ".join(phrase.lower().split())


def match_key(key: str) -> str:
    """Entries with one match key, such as "rip-off" and "rip off", match the same text."""
    return _HYPHEN.sub(" ", key) if "-" in key else key


def checked(given: Iterable[GivenEntry], grammar: Grammar | None = None) -> dict[str, str]:
    """Return each phrase's key with its role, or raise for the first entry that is at fault."""
    entries: dict[str, str] = {}
    by_match_key: dict[str, str] = {}
    by_spelling: dict[str, str | None] = {}
    for entry in given:
        key = key_of(entry.phrase) if isinstance(entry.phrase, str) else ""
        if not any(map(str.isprintable, key)):
            raise _fault(entry, "the word is missing")
        if len(key) > MAX_ENTRY_CHARACTERS:
            limit = f"the limit for an entry is {MAX_ENTRY_CHARACTERS:,}"
            raise _fault(entry, f"it has {len(key):,} characters, and {limit}")
        if (spelling := str(entry.role)) not in by_spelling:
            by_spelling[spelling] = role_of(spelling, grammar)
        if (role := by_spelling[spelling]) is None:
            known = " ".join(known_roles(grammar))
            raise _fault(entry, f"{entry.role!r} is not a role; use one of {known}, or its name")
        if (earlier := by_match_key.setdefault(match_key(key), role)) != role:
            raise _fault(entry, f"{entry.phrase!r} already has the role {earlier}")
        entries[key] = role
    return entries


def _fault(entry: GivenEntry, problem: str) -> SemtreeError:
    place = entry.place or f"lexicon entry {shortened(repr(entry.phrase), 80)}"
    return SemtreeError(f"{place}: {problem}")
