"""The query of a link that restores a text, a model, edits and what was open."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qs, urlencode

from semtree.core.results.whatif import Edit, PinLabel, SwitchOff
from semtree.lexicon import Lexicon
from semtree.util.errors import SemtreeError

FORMAT = 1
LONGEST = 12_000  # characters; servers and mail programs refuse or break longer addresses
_PIN = re.compile(r"(\d{1,9})-(\d{1,9}):(.+)")


@dataclass(frozen=True)
class Link:
    text: str
    model: str
    edits: tuple[Edit, ...] = ()
    entries: Lexicon = field(default_factory=Lexicon)
    sentence: int | None = None  # the position of the open one, if the visitor chose it
    full: bool = False  # whether the full tree is shown

    def to_query(self) -> str | None:
        """Return None if the query is too long for a link."""
        return query if len(query := self.whole_query()) <= LONGEST else None

    def whole_query(self) -> str:
        """Return the query, however long it is."""
        edits = [
            f"off:{e.kind}" if isinstance(e, SwitchOff) else f"{e.start}-{e.end}:{e.label}"
            for e in self.edits
        ]
        values = {
            "v": FORMAT,
            "text": self.text,
            "model": self.model,
            "edit": edits,
            "entry": [f"{phrase}:{role}" for phrase, role in self.entries.items()],
            "sentence": [] if self.sentence is None else [str(self.sentence + 1)],
            "full": ["1"] * self.full,
        }
        return urlencode(values, doseq=True, errors="replace")

    @classmethod
    def from_query(cls, query: str, default_model: str) -> Self | None:
        """Return None if the query names no text."""
        values = parse_qs(query)
        if values.get("v", [str(FORMAT)]) != [str(FORMAT)]:
            raise SemtreeError("the link was made by a newer semtree; upgrade to open it")
        if "text" not in values:
            return None
        return cls(
            values["text"][0],
            values.get("model", [default_model])[0],
            tuple(map(_edit, values.get("edit", ()))),
            Lexicon(dict(entry.rpartition(":")[::2] for entry in values.get("entry", ()))),
            _position(values["sentence"][0]) if "sentence" in values else None,
            values.get("full") == ["1"],
        )


def _position(number: str) -> int:
    if not re.fullmatch(r"[1-9]\d{0,8}", number):
        raise SemtreeError(f"the link is damaged: {number!r} is not the number of a sentence")
    return int(number) - 1


def _edit(written: str) -> Edit:
    if pin := _PIN.fullmatch(written):
        return PinLabel(int(pin[1]), int(pin[2]), pin[3])
    if written.startswith("off:"):
        return SwitchOff(written.removeprefix("off:"))
    raise SemtreeError(f"the link is damaged: {written!r} is not an edit")
