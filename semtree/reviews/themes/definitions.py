"""One theme as an analyst defines it, and the files that hold such definitions."""

import csv
import json
from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError

from semtree.core.passages import Passage
from semtree.util.errors import SemtreeError

FORMAT = 2  # in format 1, a theme had only terms
_COLUMN_TITLES = {"name", "theme", "themes", "heading", "headings", "code", "category", "topic"}


class Meaning(NamedTuple):
    """What opinions are compared with: a heading, examples or both."""

    heading: str = ""
    examples: tuple[Passage, ...] = ()


class Definition(NamedTuple):
    """A theme. An opinion counts under it by one of its terms, or else by what it means."""

    name: str
    terms: tuple[str, ...] = ()
    hidden: bool = False  # its opinions count under no theme
    general: bool = False  # it is the thing under review as a whole
    rival: bool = False  # its terms are a rival's names
    fallback: bool = False  # it takes only what the other themes leave
    by_name: bool = True  # its name is part of its meaning
    description: str = ""
    examples: tuple[Passage, ...] = ()
    includes: tuple[Meaning, ...] = ()  # of the themes that it was renamed from or merged with
    moved: tuple[Passage, ...] = ()  # opinions that were moved here, and bring those like them

    @property
    def meanings(self) -> tuple[Meaning, ...]:
        name = self.name if self.by_name and not self.rival else ""
        own = Meaning(": ".join(filter(None, (name, self.description))), self.examples)
        return (own, *self.includes) if any(own) else self.includes

    def to_dict(self) -> dict[str, Any]:
        """Return its entry in a file of themes, without what is as by default."""
        return _plain(self)


def _plain(value: Any) -> Any:
    if hasattr(value, "_asdict"):
        fields, defaults = value._asdict().items(), value._field_defaults
        return {name: _plain(own) for name, own in fields if own != defaults.get(name)}
    return list(map(_plain, value)) if isinstance(value, tuple) else value


_DEFINITION = TypeAdapter(Definition)


def written(definitions: Iterable[Definition]) -> str:
    """Return JSON with a line for each theme, which is easy to edit and to compare."""
    lines = ",\n".join(json.dumps(d.to_dict(), ensure_ascii=False) for d in definitions)
    return f'{{"format": {FORMAT}, "themes": [\n{lines}\n]}}\n'


def from_json(text: str, source: str) -> list[Definition]:
    """Read a file of themes of any format, or a report. Errors call it by `source`."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SemtreeError(f"{source} is not valid JSON: {error}") from error
    if isinstance(found, dict) and found.get("format", 1) not in (1, FORMAT):
        cure = "upgrade semtree" if isinstance(found["format"], int) else f"write {FORMAT} there"
        raise SemtreeError(f"{source} has the format {found['format']!r}; {cure}")
    entries = found.get("definitions", found.get("themes")) if isinstance(found, dict) else None
    if not isinstance(entries, list):
        raise SemtreeError(f'{source} has no list of "themes"')
    definitions = []
    for number, entry in enumerate(entries, 1):
        try:
            definitions.append(_definition(entry, found.get("format")))
        except ValidationError as error:
            problem = error.errors()[0]
            field = f'"{problem["loc"][0]}": ' if problem["loc"] else ""
            raise SemtreeError(f"{source}, theme {number}: {field}{problem['msg']}") from error
    return definitions


def _definition(entry: object, format: int | None) -> Definition:
    fields = dict(entry) if isinstance(entry, dict) else {"name": entry}
    fields = {name: value for name, value in fields.items() if value is not None}
    if format != FORMAT and "terms" in fields and not fields.keys() & {"description", "examples"}:
        kept = ("name", "terms", "hidden", "general")
        fields = {name: fields[name] for name in kept if name in fields} | {"by_name": False}
    if isinstance(examples := fields.get("examples"), list):
        fields["examples"] = [{"quote": e} if isinstance(e, str) else e for e in examples]
    return _DEFINITION.validate_python(fields)


def from_headings(text: str) -> list[Definition]:
    """Read a line for each theme, as typed or as pasted from a spreadsheet.

    A line is a name, perhaps with a description after a colon or a tab. Further cells are examples.
    """
    lines = text.splitlines(keepends=True)
    try:
        rows = csv.reader(lines, "excel-tab") if "\t" in text else (x.split(":", 1) for x in lines)
        cells = [[cell.strip() for cell in row] for row in rows]
    except csv.Error as error:
        raise SemtreeError(f"the headings cannot be read: {error}") from error
    filled = [[*row, ""] for row in cells if any(row)]
    if len(filled) > 1 and filled[0][0].lower() in _COLUMN_TITLES:
        del filled[0]
    return [
        Definition(
            name, description=description, examples=tuple(map(Passage, filter(None, quotes)))
        )
        for name, description, *quotes in filled
    ]
