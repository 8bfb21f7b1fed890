"""A user's own entries: words and phrases, each with a role."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from semtree.core.grammar.definition import Grammar
from semtree.lexicon import files as lexicon_files
from semtree.lexicon.phrases import GivenEntry, checked, key_of, match_key
from semtree.lexicon.roles import known_roles
from semtree.util.errors import SemtreeError
from semtree.util.files import format_by_suffix, read_bytes, write_atomically
from semtree.util.overwriting import check_output

if TYPE_CHECKING:
    from semtree.lexicon.matching import Matcher


class Lexicon(Mapping[str, str]):
    """An immutable mapping from a word or phrase to a role, such as P, N, O or D.

    A role may also be given by its name, such as "positive" or "negator". Entries match in any
    letter case and in their inflected forms, and the longest match wins. Pass a `grammar` of your
    own to use the roles that it adds.
    """

    warnings: tuple[str, ...] = ()  # about the file that it was read from

    def __init__(
        self, entries: Mapping[str, str] | None = None, grammar: Grammar | None = None
    ) -> None:
        if entries is not None and not isinstance(entries, Mapping):
            raise SemtreeError("a lexicon is made from a mapping of words to roles")
        self._entries = _checked((entries or {}).items(), grammar)
        self._grammar = grammar

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[str, str]]) -> Self:
        """Unlike a dictionary, pairs can give a word two roles, which is an error."""
        return cls(_checked(pairs))

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a CSV, TSV or JSON file, or a workbook."""
        return cls.from_bytes(read_bytes(Path(path)), str(path))

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "the lexicon") -> Self:
        """Read a file's content; errors call it by `name`."""
        lexicon = cls()
        lexicon._entries, lexicon.warnings = lexicon_files.parse(content, name)
        return lexicon

    def save(self, path: str | Path) -> None:
        """Write a CSV, TSV or JSON file, as the path's suffix says."""
        check_output(path, updates="lexicon")
        write_atomically(Path(path), self.to_bytes(format_by_suffix(path)))

    def to_bytes(self, format: str) -> bytes:
        """Return the content of a "csv", "tsv" or "json" file."""
        return lexicon_files.written(self._entries, format)

    def updated(self, entries: Mapping[str, str]) -> Self:
        """Return a lexicon with more entries, which replace those for the same words."""
        new = _checked(entries.items(), self._grammar)
        replaced = set(map(match_key, new))
        kept = {p: r for p, r in self.items() if match_key(p) not in replaced}
        return type(self)(kept | new, self._grammar)

    def used_in(self, text: str) -> Self:
        """Return the entries that occur in a text."""
        from semtree.text.segment import forms

        return type(self)(
            {phrase: self[phrase] for phrase in self.matcher.occurring(forms(text))}, self._grammar
        )

    def name_of(self, role: str) -> str:
        """Return a role's name, such as "negator" for D."""
        return known_roles(self._grammar)[role]

    def compiled(self) -> Self:
        """Raise now, and not at the first use, for an entry that could never match."""
        _ = self.matcher
        return self

    @cached_property
    def matcher(self) -> "Matcher":
        from semtree.lexicon.matching import Matcher  # imports spaCy

        return Matcher(self._entries)

    def __getitem__(self, phrase: str) -> str:
        return self._entries[key_of(phrase)]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"Lexicon({self._entries!r})"


def _checked(pairs: Iterable[tuple[str, str]], grammar: Grammar | None = None) -> dict[str, str]:
    return checked((GivenEntry(phrase, role) for phrase, role in pairs), grammar)
