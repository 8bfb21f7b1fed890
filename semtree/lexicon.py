"""A user's own entries: words and phrases, each with a role."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from semtree import lexicon_files
from semtree.errors import SemtreeError

if TYPE_CHECKING:
    from semtree.matching import Matcher


class Lexicon(Mapping[str, str]):
    """An immutable mapping from a word or phrase to one of the roles P N O D I + -.

    A role may also be given by its name, such as "positive" or "negator". Entries match in any
    letter case and in their inflected forms, and the longest match wins.
    """

    def __init__(self, entries: Mapping[str, str] | None = None) -> None:
        if entries is not None and not isinstance(entries, Mapping):
            raise SemtreeError("a lexicon is made from a mapping of words to roles")
        self._entries = lexicon_files.checked(
            (f"lexicon entry {phrase!r}", phrase, role) for phrase, role in (entries or {}).items()
        )

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a CSV, TSV or JSON file."""
        return cls(lexicon_files.read(Path(path)))

    def save(self, path: str | Path) -> None:
        """Write a CSV, TSV or JSON file, as the path's suffix says."""
        lexicon_files.save(Path(path), self._entries)

    @cached_property
    def matcher(self) -> "Matcher":
        from semtree.matching import Matcher  # imports spaCy

        return Matcher(self._entries)

    def __getitem__(self, phrase: str) -> str:
        return self._entries[lexicon_files.key_of(phrase)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"Lexicon({self._entries!r})"
