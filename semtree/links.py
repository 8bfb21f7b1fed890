"""The query of a link that restores a text, a model and edits."""

import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qs, urlencode

from semtree.errors import SemtreeError
from semtree.lexicon import Lexicon
from semtree.whatif import Edit, PinLabel, SwitchOff

FORMAT = 1
LONGEST = 12_000  # characters; servers and mail programs refuse or break longer addresses
_PIN = re.compile(r"(\d{1,9})-(\d{1,9}):(.+)")


@dataclass(frozen=True)
class Link:
    text: str
    model: str
    edits: tuple[Edit, ...] = ()
    entries: Lexicon = field(default_factory=Lexicon)

    def parameters(self) -> dict[str, list[str]] | None:
        """Return the query's values by name, or None if they are too long for a link."""
        edits = [
            f"off:{e.kind}" if isinstance(e, SwitchOff) else f"{e.start}-{e.end}:{e.label}"
            for e in self.edits
        ]
        entries = [f"{phrase}:{role}" for phrase, role in self.entries.items()]
        values = {"v": [str(FORMAT)], "text": [self.text], "model": [self.model]}
        values |= {name: found for name, found in (("edit", edits), ("entry", entries)) if found}
        return values if len(urlencode(values, doseq=True, errors="replace")) <= LONGEST else None

    def to_query(self) -> str | None:
        values = self.parameters()
        return urlencode(values, doseq=True, errors="replace") if values else None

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
        )


def _edit(written: str) -> Edit:
    if pin := _PIN.fullmatch(written):
        return PinLabel(int(pin[1]), int(pin[2]), pin[3])
    if written.startswith("off:"):
        return SwitchOff(written.removeprefix("off:"))
    raise SemtreeError(f"the link is damaged: {written!r} is not an edit")
