"""Corrections in JSON Lines. Each line has its version, so files can be joined end to end."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, ValidationError

from semtree.core.corrections import Bracket, Correction
from semtree.core.grammar.definition import CLASSES
from semtree.core.results.whatif import PinLabel
from semtree.core.settings import first_problem
from semtree.util.errors import SemtreeError
from semtree.util.files import decode_text, read_bytes, write_atomically
from semtree.util.overwriting import check_output
from semtree.util.quoting import shortened

FORMAT = 1
MOST_BYTES = 20_000_000
_SIGNATURE = re.compile(r'"kind"\s*:\s*"correction"')


class CorrectionFile(NamedTuple):
    corrections: list[Correction]
    skipped: list[str]  # for each line that could not be read, its place and why


class _Words(BaseModel):
    """Offsets, or words that occur once in the text, or both."""

    model_config = ConfigDict(extra="forbid")
    start: int | None = None
    end: int | None = None
    text: Any = None

    def place(self, original: str) -> Bracket:
        shown = f"“{shortened(str(self.text), 50)}”"
        if self.start is not None and self.end is not None:
            if self.text is not None and original[self.start : self.end] != self.text:
                raise SemtreeError(f"characters {self.start} to {self.end} are not {shown}")
            return Bracket(self.start, self.end)
        if not isinstance(self.text, str) or not self.text.strip():
            raise SemtreeError("a pin or a bracket needs its text, or its start and end")
        words = re.escape(self.text)
        # The second search finds what is a word only to the tokenizer, such as "n't".
        found = [*re.finditer(rf"(?<!\w){words}(?!\w)", original)]
        found = found or [*re.finditer(words, original)]
        if len(found) > 1:
            raise SemtreeError(f"{shown} occurs {len(found)} times; give its start and end")
        if not found:
            raise SemtreeError(f"{shown} is not in the text")
        return Bracket(*found[0].span())


class _Pin(_Words):
    label: str


class _Line(BaseModel):
    model_config = ConfigDict(extra="forbid")
    format: Literal[1]
    kind: Literal["correction"]
    text: Any  # a pydantic string could not hold half of a surrogate pair
    pins: list[_Pin] = []
    brackets: list[_Words] = []
    verdict: str | None = None


def read_corrections(path: str | Path) -> CorrectionFile:
    """Read a file of corrections. A line that cannot be read is skipped, and named."""
    return parse_corrections(read_bytes(Path(path)), str(path))


def save_corrections(corrections: Iterable[Correction], path: str | Path) -> None:
    """Write corrections as JSON Lines, which `read_corrections` and `semtree train` read."""
    check_output(path, updates="corrections")
    write_atomically(Path(path), written(corrections))


def holds_corrections(path: Path) -> bool:
    """Tell a file of corrections from a table of labelled texts."""
    with suppress(OSError, SemtreeError):
        if path.is_file() and path.stat().st_size <= MOST_BYTES:
            return bool(_SIGNATURE.search(decode_text(path.read_bytes(), path.name)))
    return False


def parse_corrections(content: bytes, name: str) -> CorrectionFile:
    """Read a file's content; messages call it by `name`."""
    if len(content) > MOST_BYTES:
        raise SemtreeError(f"{name} is over the limit of {MOST_BYTES // 10**6} MB for corrections")
    found = CorrectionFile([], [])
    for number, line in enumerate(re.split(r"\r\n|\r|\n", decode_text(content, name)), 1):
        if line := line.strip().removeprefix("\ufeff"):  # joined files have several such marks
            try:
                found.corrections.append(_correction(line, f"{name}, line {number}"))
            except SemtreeError as error:
                found.skipped.append(f"{name}, line {number}: {error}")
    if not found.corrections:
        raise SemtreeError(found.skipped[0] if found.skipped else f"{name} holds no corrections")
    return found


def _correction(line: str, source: str) -> Correction:
    try:
        given = json.loads(line)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise SemtreeError("this is not one whole JSON object; each line must hold one")
    if "kind" not in given and "label" in given:  # a labelled row
        if given["label"] not in CLASSES:
            raise SemtreeError(
                f"among corrections a label is one of {', '.join(CLASSES)}; "
                "put rows with other labels in a file of their own"
            )
        return Correction(given.get("text", ""), verdict=given["label"], source=source)
    if isinstance(version := given.get("format"), int) and version > FORMAT:
        raise SemtreeError(f"the correction has the newer format {version}; upgrade semtree")
    try:
        own = _Line.model_validate(given)
    except ValidationError as error:
        raise SemtreeError(first_problem(error)) from error
    if not isinstance(own.text, str):
        raise SemtreeError("text: it must be a string")
    pins = tuple(PinLabel(*pin.place(own.text), pin.label) for pin in own.pins)
    brackets = tuple(bracket.place(own.text) for bracket in own.brackets)
    return Correction(own.text, pins, brackets, own.verdict, source)


def written(corrections: Iterable[Correction]) -> bytes:
    """Return the content of a file."""
    lines = (json.dumps(_to_dict(own), ensure_ascii=False) + "\n" for own in corrections)
    return "".join(lines).encode(errors="backslashreplace")  # which is also JSON's escape


def _to_dict(correction: Correction) -> dict[str, Any]:
    def words(start: int, end: int) -> dict[str, Any]:
        return {"start": start, "end": end, "text": correction.text[start:end]}

    return {
        "format": FORMAT,
        "kind": "correction",
        "text": correction.text,
        "pins": [words(pin.start, pin.end) | {"label": pin.label} for pin in correction.pins],
        "brackets": [words(*bracket) for bracket in correction.brackets],
        "verdict": correction.verdict,
    }
