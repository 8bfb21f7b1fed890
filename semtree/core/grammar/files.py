"""Grammar files in TOML, the shipped grammars, and grammars inside stored JSON."""

import tomllib
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import tomli_w
from pydantic import TypeAdapter, ValidationError

from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.faults import faults
from semtree.core.settings import first_problem
from semtree.util.errors import SemtreeError
from semtree.util.files import decode_text, read_bytes

FORMAT = 1
SHIPPED = ("sentiment", "extended", "wide", "feedback", "glue")
_WIDEST = "feedback"  # it has every label of the other shipped grammars


def read_grammar(source: str | Path) -> Grammar:
    """Return the shipped grammar of that name, or the one in a TOML file."""
    if isinstance(source, str) and source in SHIPPED:
        return shipped_grammar(source)
    if not Path(source).is_file():
        raise SemtreeError(
            f"no grammar {str(source)!r}: name a file or one of {', '.join(SHIPPED)}"
        )
    return parse_grammar(read_bytes(Path(source)), str(source))


def parse_grammar(content: bytes, name: str) -> Grammar:
    """Read the content of a grammar file; errors call it by `name`."""
    try:
        return from_definition(tomllib.loads(decode_text(content, name)), name)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SemtreeError(f"{name} is not valid TOML: {error}") from error


@cache
def shipped_grammar(name: str) -> Grammar:
    file = files("semtree.core.grammar") / "shipped" / f"{name}.toml"
    return from_definition(tomllib.loads(file.read_text("utf-8")), file.name)


@cache
def vocabulary() -> Grammar:
    """Return every shipped label and kind, to name and draw what comes without its grammar."""
    kinds = {n: kind for name in SHIPPED for n, kind in shipped_grammar(name).kinds.items()}
    described = {name: replace(kind, rules=()) for name, kind in kinds.items()}
    return replace(shipped_grammar(_WIDEST), name="shipped", kinds=described)


def from_definition(definition: dict[str, Any], source: str) -> Grammar:
    """Check a grammar's keys and values. Errors begin with `source`."""
    own = dict(definition)
    if (version := own.pop("format", FORMAT)) != FORMAT:
        raise SemtreeError(f"{source} has the unknown grammar format {version!r}; upgrade semtree")
    if (parent := own.pop("extends", None)) is not None:
        if parent not in SHIPPED:
            raise SemtreeError(f"{source}: extends: {parent!r} is not one of {', '.join(SHIPPED)}")
        inherited = to_definition(shipped_grammar(parent))
        del inherited["format"], inherited["name"]
        own = _merged(inherited, own)
    try:
        grammar = _adapter().validate_python(own)
    except ValidationError as error:
        raise SemtreeError(f"{source}: {first_problem(error)}") from error
    if fault := next(faults(grammar), None):
        raise SemtreeError(f"{source}: {fault}")
    return grammar


def to_definition(grammar: Grammar) -> dict[str, Any]:
    """Return the whole grammar as the keys and values of a file, without those at their default."""
    return {"format": FORMAT} | _adapter().dump_python(grammar, mode="json", exclude_defaults=True)


def to_toml(grammar: Grammar) -> bytes:
    """Return the content of a file that `parse_grammar` reads back."""
    return tomli_w.dumps(to_definition(grammar), indent=2).encode()


def to_reference(grammar: Grammar) -> str | dict[str, Any] | None:
    """Return a shipped grammar's name, or else the whole definition. The vocabulary has neither."""
    if not grammar.binary:
        return None
    name = grammar.name
    if name in SHIPPED and _without_words(grammar) == _without_words(shipped_grammar(name)):
        return name
    return to_definition(grammar)


def from_reference(reference: str | dict[str, Any] | None, source: str) -> Grammar:
    """Undo `to_reference`."""
    if reference is None:
        return vocabulary()
    if isinstance(reference, dict):
        return from_definition(reference, source)
    if reference not in SHIPPED:
        raise SemtreeError(f"{source} names the unknown grammar {reference!r}; upgrade semtree")
    return shipped_grammar(reference)


@cache
def _without_words(grammar: Grammar) -> Grammar:
    """Function words play no part in drawing a tree."""
    return grammar.with_words({})


@cache
def _adapter() -> TypeAdapter[Grammar]:
    return TypeAdapter(Grammar)


def _merged(inherited: dict[str, Any], own: dict[str, Any]) -> dict[str, Any]:
    """Tables merge key by key, and any other value replaces the inherited one."""
    return inherited | {
        key: _merged(inherited[key], value)
        if isinstance(value, dict) and isinstance(inherited.get(key), dict)
        else value
        for key, value in own.items()
    }
