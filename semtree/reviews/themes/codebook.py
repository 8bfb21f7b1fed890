"""A set of themes that an analyst edits, saves and counts other files with."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Self

from semtree.core.passages import Passage
from semtree.reviews.themes import definitions as files
from semtree.reviews.themes.definitions import Definition
from semtree.reviews.themes.words import LONGEST_TERM, term_key, words_in
from semtree.util.errors import SemtreeError
from semtree.util.files import decode_text, read_bytes, write_atomically
from semtree.util.overwriting import check_output, sealed
from semtree.util.quoting import printable

_LONGEST_NAME, _MOST_THEMES, _MOST_TERMS = 100, 2_000, 50_000


class Themes:
    """A codebook: a fixed way to count opinions by theme. Every edit returns a new one."""

    def __init__(self, themes: Iterable[str | tuple[str, Iterable[str]] | Definition] = ()) -> None:
        """Take names, which place opinions by meaning, or pairs of a name and its only terms."""
        self._by_name: dict[str, Definition] = {}
        self.theme_of: dict[str, str] = {}  # by the key of each term
        for given in themes:
            if isinstance(given, str):
                given = Definition(given)
            elif not isinstance(given, Definition):
                given = Definition(given[0], _listed(given[1]), by_name=False)
            self._add(given)
        if len(self._by_name) > _MOST_THEMES or len(self.theme_of) > _MOST_TERMS:
            raise SemtreeError(f"the limit is {_MOST_THEMES:,} themes and {_MOST_TERMS:,} terms")

    def _add(self, definition: Definition) -> None:
        name, kept = _tidy(definition.name), []
        if not 0 < len(name) <= _LONGEST_NAME:
            raise SemtreeError(f"a theme needs a name, of up to {_LONGEST_NAME} characters")
        if name in self._by_name:
            raise SemtreeError(f"there is a theme {name!r} already")
        for term in map(_tidy, definition.terms or [name] * definition.rival):
            if not 0 < len(words_in(term)) <= LONGEST_TERM:
                raise SemtreeError(f"the term {term[:60]!r} must have 1 to {LONGEST_TERM} words")
            if not (key := term_key(term)):
                raise SemtreeError(f"the term {term!r} could never match: it names no subject")
            if key not in self.theme_of:
                self.theme_of[key] = name
                kept.append(term)
            elif self.theme_of[key] != name:
                raise SemtreeError(f"the term {term!r} is in {self.theme_of[key]!r} and {name!r}")
        self._by_name[name] = definition._replace(name=name, terms=tuple(kept))

    def _edited(self, name: str, /, **changes: object) -> Self:
        old = self[name]
        return type(self)(d._replace(**changes) if d is old else d for d in self)  # type: ignore[arg-type]

    def renamed(self, name: str, new_name: str) -> Self:
        """The theme goes on meaning what it did, so no count changes."""
        old = self[name]
        if not old.by_name or _tidy(new_name) == name:
            return self._edited(name, name=new_name)
        return self._edited(
            name, name=new_name, by_name=False, description="", examples=(), includes=old.meanings
        )

    def described(self, name: str, description: str) -> Self:
        """Say in other words what belongs to a theme."""
        return self._edited(name, description=_tidy(description))

    def merged(self, name: str, *others: str) -> Self:
        """Give a theme all that others take. They go."""
        kept, taken = self[name], [self[other] for other in dict.fromkeys(others) if other != name]
        whole = kept._replace(
            terms=sum((d.terms for d in taken), kept.terms),
            includes=sum((d.meanings for d in taken), kept.includes),
            moved=sum((d.moved for d in taken), kept.moved),
        )
        return type(self)(whole if d is kept else d for d in self if d not in taken)

    def split(self, name: str, terms: Iterable[str], new_name: str | None = None) -> Self:
        """Give what some terms name a new theme, which by default is named after the first."""
        owner, moved = self[name].name, _listed(terms)
        if not moved:
            raise SemtreeError("name at least one term")
        if new_name is None:
            new_name = unused_name(_tidy(moved[0]).capitalize(), self)
        if _tidy(new_name) in self:
            raise SemtreeError(f"there is a theme {_tidy(new_name)!r} already")
        unclaimed = owner if self[name].meanings else None
        if strangers := [t for t in moved if self.theme_of.get(term_key(t), unclaimed) != owner]:
            raise SemtreeError(f"the theme {name!r} has no term {strangers[0]!r}")
        return self.with_terms(new_name, moved)

    def with_terms(self, name: str, terms: Iterable[str]) -> Self:
        """Add terms to a theme, which may be new. A theme that loses all it had to it goes."""
        name, added = _tidy(name), _listed(terms)
        if not added:
            raise SemtreeError("name at least one term")
        taken, edited = set(map(term_key, added)), []
        for old in self if name in self else (*self, Definition(name, by_name=False)):
            kept = tuple(term for term in old.terms if term_key(term) not in taken)
            if old.name == name:
                edited.append(old._replace(terms=old.terms + added, fallback=False))
            elif kept or old.meanings or old.moved:
                edited.append(old._replace(terms=kept))
        return type(self)(edited)

    def with_moved(self, name: str, opinion: Passage) -> Self:
        """Count an opinion, and those like it, under a theme."""
        target = self[name]
        others = {d.name: tuple(e for e in d.moved if e != opinion) for d in self}
        return type(self)(
            d._replace(moved=others[d.name] + (opinion,) * (d is target)) for d in self
        )

    def hiding(self, name: str, hidden: bool = True) -> Self:
        return self._edited(name, hidden=hidden)

    @classmethod
    def from_headings(cls, text: str) -> Self:
        """Read a line for each theme: a name, and perhaps a description after a colon or a tab."""
        return cls(files.from_headings(text))

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a file that `save` wrote, or a report in JSON."""
        return cls.from_bytes(read_bytes(Path(path)), str(path))

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "the file of themes") -> Self:
        """Read a file's content; errors call it by `name`."""
        definitions = files.from_json(decode_text(content, name), name)
        try:
            return cls(definitions)
        except SemtreeError as error:
            raise SemtreeError(f"{name}: {error}") from error

    def save(self, path: str | Path, *, edited: bool = True) -> None:
        """Write a file, which may replace any other file of themes.

        Themes that are not `edited` replace nobody's edits, and a later run may replace them.
        """
        check_output(path, updates="themes" if edited else None)
        content = self.to_bytes()
        write_atomically(Path(path), content if edited else sealed(content))

    def to_bytes(self) -> bytes:
        return files.written(self).encode(errors="backslashreplace")

    def __getitem__(self, name: str) -> Definition:
        if name not in self._by_name:
            raise SemtreeError(f"there is no theme {name!r}")
        return self._by_name[name]

    def __contains__(self, name: object) -> bool:
        return name in self._by_name

    def __iter__(self) -> Iterator[Definition]:
        return iter(self._by_name.values())

    def __len__(self) -> int:
        return len(self._by_name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Themes) and self._by_name == other._by_name

    def __hash__(self) -> int:
        return hash(frozenset(self))

    def __repr__(self) -> str:
        return f"<semtree.Themes: {len(self)} themes, {len(self.theme_of)} terms>"


def unused_name(name: str, themes: Iterable[Definition]) -> str:
    """Return a name, lengthened until no theme has it in any letter case."""
    taken = {theme.name.casefold() for theme in themes}
    while name.casefold() in taken:
        name += " (other)"
    return name


def _tidy(text: str) -> str:
    return printable(text).strip()


def _listed(terms: Iterable[str]) -> tuple[str, ...]:
    return (terms,) if isinstance(terms, str) else tuple(terms)
