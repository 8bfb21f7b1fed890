"""Find a lexicon's entries in a sentence, in any of their inflected forms."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import chain

import regex
from lemminflect import getAllLemmas

from semtree.core.matches import Match
from semtree.text.clean import LINK
from semtree.text.segment import forms
from semtree.util.errors import SemtreeError

_PART = regex.compile(r"(?<=\w)-(?=\w)")
_ENDING = regex.compile(r"(?<=\p{L}{3})(?:s|es|ed|ing|er|est)$")

Found = tuple[int, int, str]  # first word, last word + 1, entry


def _parts(form: str) -> list[str]:
    """Split at hyphens, so that "rip off" and "rip-off" match each other."""
    return _PART.split(form) if "-" in form else [form]


@lru_cache(maxsize=100_000)
def _bases(part: str) -> tuple[str, ...]:
    """Return a word, then what it may be an inflection of."""
    if not part.isalpha():
        return (part,)
    if lemmas := getAllLemmas(part):
        return tuple(dict.fromkeys((part, *chain.from_iterable(lemmas.values()))))
    stem = _ENDING.sub("", part)  # new coinages inflect regularly
    if stem == part:
        return (part,)
    return part, stem, stem + "e", regex.sub(r"i$", "y", stem), regex.sub(r"(.)\1$", r"\1", stem)


class Matcher:
    """A lexicon's entries, indexed by their words."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self._entries = entries
        self._phrases: dict[tuple[str, ...], str] = {}
        for phrase in entries:
            words = forms(phrase)
            if not words or (LINK in words and LINK not in phrase):
                raise SemtreeError(f"lexicon entry {phrase!r}: markup and links cannot be entries")
            key = tuple(chain.from_iterable(map(_parts, words))) if "-" in "".join(words) else words
            self._phrases[key] = phrase
        self._prefixes = {key[:end] for key in self._phrases for end in range(1, len(key) + 1)}

    def find(self, sentence: Sequence[str]) -> list[Match]:
        """Return matches that do not overlap. The longest wins, and then the exact spelling."""
        found = [Match(i, j, self._entries[phrase]) for i, j, phrase in self._found_in(sentence)]
        taken: set[int] = set()
        matches = []
        for match in sorted(found, key=lambda match: match.start - match.end):
            if taken.isdisjoint(words := range(match.start, match.end)):
                taken.update(words)
                matches.append(match)
        return sorted(matches)

    def occurring(self, sentence: Sequence[str]) -> list[str]:
        """Return the entries that match somewhere, even if inside a longer match."""
        return list(dict.fromkeys(phrase for _, _, phrase in self._found_in(sentence)))

    def holding(self, texts: Sequence[Sequence[str]]) -> list[int]:
        """Return the positions of the texts in which some entry occurs."""
        openers = {
            form
            for form in set(chain.from_iterable(texts))
            if any((base,) in self._prefixes for base in _bases(_parts(form)[0]))
        }
        return [
            at
            for at, text in enumerate(texts)
            if openers.intersection(text) and self._found_in(text)
        ]

    def _found_in(self, sentence: Sequence[str]) -> list[Found]:
        return [found for at in range(len(sentence)) for found in self._found_from(sentence, at)]

    def _found_from(self, sentence: Sequence[str], start: int) -> list[Found]:
        matches: list[Found] = []
        keys: list[tuple[str, ...]] = [()]
        for at in range(start, len(sentence)):
            if at > start and sentence[at] == "-":
                continue
            for part in _parts(sentence[at]):
                longer = [(*key, base) for key in keys for base in _bases(part)]
                keys = [key for key in longer if key in self._prefixes]
            if not keys:
                break
            matches += [(start, at + 1, self._phrases[k]) for k in keys if k in self._phrases][:1]
        return matches
