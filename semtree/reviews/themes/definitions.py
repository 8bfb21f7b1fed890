"""Themes as an analyst edits and saves them: names, each with its terms."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple, Self

from semtree.reviews.themes.topics import TermKeys
from semtree.reviews.themes.words import LONGEST_TERM, term_key, words_in
from semtree.util.errors import SemtreeError
from semtree.util.files import decode_text, read_bytes, write_atomically
from semtree.util.overwriting import check_output
from semtree.util.quoting import printable

FORMAT = 1
_LONGEST_NAME, _MOST_THEMES, _MOST_TERMS = 100, 2_000, 50_000


class Definition(NamedTuple):
    """A term matches in any inflection, and whether or not its words are written as one."""

    name: str
    terms: tuple[str, ...]
    hidden: bool = False  # its opinions count under no theme
    general: bool = False  # it is the thing under review, and takes only what no other theme does


class Themes:
    """A fixed way to count opinions by theme. Every edit returns a new one."""

    def __init__(self, definitions: Iterable[tuple[str, Iterable[str]] | Definition] = ()) -> None:
        """Take pairs of a name and its terms."""
        self._by_name: dict[str, Definition] = {}
        self.theme_of: dict[str, str] = {}  # by the key of each term
        for given in definitions:
            self._add(*given)
        if len(self._by_name) > _MOST_THEMES or len(self.theme_of) > _MOST_TERMS:
            raise SemtreeError(f"the limit is {_MOST_THEMES:,} themes and {_MOST_TERMS:,} terms")

    def _add(
        self, name: str, terms: Iterable[str], hidden: bool = False, general: bool = False
    ) -> None:
        name, kept = _tidy(name), []
        if not 0 < len(name) <= _LONGEST_NAME:
            raise SemtreeError(f"a theme needs a name, of up to {_LONGEST_NAME} characters")
        if name in self._by_name:
            raise SemtreeError(f"there is a theme {name!r} already")
        for term in map(_tidy, _listed(terms)):
            if not 0 < len(words_in(term)) <= LONGEST_TERM:
                raise SemtreeError(f"the term {term[:60]!r} must have 1 to {LONGEST_TERM} words")
            if not (key := term_key(term)):
                raise SemtreeError(f"the term {term!r} could never match: it names no subject")
            if key not in self.theme_of:
                self.theme_of[key] = name
                kept.append(term)
            elif self.theme_of[key] != name:
                raise SemtreeError(f"the term {term!r} is in {self.theme_of[key]!r} and {name!r}")
        self._by_name[name] = Definition(name, tuple(kept), hidden, general)

    @property
    def term_keys(self) -> TermKeys:
        general = (key for key, name in self.theme_of.items() if self[name].general)
        return TermKeys(frozenset(self.theme_of), frozenset(general))

    def renamed(self, name: str, new_name: str) -> Self:
        old = self[name]
        return type(self)(d._replace(name=new_name) if d is old else d for d in self)

    def merged(self, name: str, *others: str) -> Self:
        """Give a theme the terms of others, which go."""
        return self.with_terms(name, [t for n in (name, *others) for t in self[n].terms])

    def split(self, name: str, terms: Iterable[str], new_name: str | None = None) -> Self:
        """Move some of a theme's terms into a new theme, by default named after the first."""
        owner, moved = self[name].name, _listed(terms)
        if not moved:
            raise SemtreeError("name at least one term")
        if new_name is None:
            new_name = _tidy(moved[0]).capitalize()
            while new_name in self:
                new_name += " (other)"
        if _tidy(new_name) in self:
            raise SemtreeError(f"there is a theme {_tidy(new_name)!r} already")
        if strangers := [term for term in moved if self.theme_of.get(term_key(term)) != owner]:
            raise SemtreeError(f"the theme {name!r} has no term {strangers[0]!r}")
        return self.with_terms(new_name, moved)

    def with_terms(self, name: str, terms: Iterable[str]) -> Self:
        """Add terms to a theme, which may be new. A theme that loses its last term to it goes."""
        name, added = _tidy(name), tuple(_listed(terms))
        if not added:
            raise SemtreeError("name at least one term")
        taken, edited = set(map(term_key, added)), []
        for old in self if name in self._by_name else (*self, Definition(name, ())):
            if old.name == name:
                edited.append(old._replace(terms=old.terms + added))
            elif kept := tuple(term for term in old.terms if term_key(term) not in taken):
                edited.append(old._replace(terms=kept))
        return type(self)(edited)

    def hiding(self, name: str, hidden: bool = True) -> Self:
        old = self[name]
        return type(self)(d._replace(hidden=hidden) if d is old else d for d in self)

    @classmethod
    def read(cls, path: str | Path) -> Self:
        """Read a file that `save` wrote, or a report in JSON."""
        return cls.from_bytes(read_bytes(Path(path)), str(path))

    @classmethod
    def from_bytes(cls, content: bytes, name: str = "the file of themes") -> Self:
        """Read a file's content; errors call it by `name`."""
        text = decode_text(content, name)
        try:
            found = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise SemtreeError(f"{name} is not valid JSON: {error}") from error
        if isinstance(found, dict) and found.get("format", FORMAT) != FORMAT:
            raise SemtreeError(f"{name} has the format {found['format']!r}; upgrade semtree")
        if not isinstance(found, dict) or not isinstance(found.get("themes"), list):
            raise SemtreeError(f'{name} has no list of "themes"')
        try:
            return cls(_definition(item, at) for at, item in enumerate(found["themes"], 1))
        except SemtreeError as error:
            raise SemtreeError(f"{name}: {error}") from error

    def save(self, path: str | Path) -> None:
        check_output(path, updates="themes")
        write_atomically(Path(path), self.to_bytes())

    def to_bytes(self) -> bytes:
        """Return JSON with a line for each theme, which is easy to edit and to compare."""
        lines = ",\n".join(json.dumps(d._asdict(), ensure_ascii=False) for d in self)
        return f'{{"format": {FORMAT}, "themes": [\n{lines}\n]}}\n'.encode()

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


def _tidy(text: str) -> str:
    return printable(text).strip()


def _listed(terms: Iterable[str]) -> list[str]:
    return [terms] if isinstance(terms, str) else list(terms)


def _definition(item: object, number: int) -> Definition:
    fields = item if isinstance(item, dict) else {}
    name, terms = fields.get("name"), fields.get("terms")
    hidden, general = fields.get("hidden", False), fields.get("general", False)
    flags_fit = isinstance(hidden, bool) and isinstance(general, bool)
    if not (isinstance(name, str) and isinstance(terms, list) and flags_fit):
        raise SemtreeError(
            f'theme {number} needs a "name" and a list of "terms"; '
            '"hidden" and "general" are true or false'
        )
    if not all(isinstance(term, str) for term in terms):
        raise SemtreeError(f"the terms of {name!r} must be strings")
    return Definition(name, tuple(terms), hidden, general)
