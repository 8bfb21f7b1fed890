"""The models as a table to choose by. The figures are read from their cards."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from semtree import store
from semtree.render.tables import table
from semtree.store.bases import Base, base_of
from semtree.util import paths
from semtree.util.quoting import in_html

_PURPOSES = {  # in the order of the table
    "mini": "Reviews and feedback of any kind, offline",
    "roberta": "The same, when accuracy matters more than speed",
    "bilstm": "The same, for very large files, when speed matters most",
    "bert": "The same, on the paper's encoder",
    "bilstm-paper": "Studying the method as it was published",
    "bert-paper": "Studying the published method, with BERT",
    "bilstm-glue": "Seeing trees whose rules mean nothing, from the glue grammar",
    "bert-glue": "The same baseline, with BERT",
    "te-lstm": "Five classes for each phrase of a syntactic parse",
    "te-rnn": "The same, from a tiny network",
    "lr-bilstm": "Five classes after each word, read in both directions",
    "parser": "The syntactic parses on Compare and Syntax; it gives no verdict",
}
_FEEDBACK = {  # the cards' names of the figures on real feedback, and their headings
    "verdict": "Right verdicts",
    "complaint_recall": "Complaints found",
    "opinion_f1": "Opinion F1",
}
_FACTS = (*_FEEDBACK.values(), "SST-2 accuracy", "Speed", "Download")
_FIGURE = re.compile(r"(?<=\| )`(\w+)`(?= \|)")
_SPELLINGS = {"sst2": "SST-2", "sst5": "SST-5", "f1": "F1", "dynasent": "DynaSent"}


class Listing(NamedTuple):
    name: str
    folder: Path

    @property
    def purpose(self) -> str:
        return _PURPOSES.get(self.name) or store.description(self.folder) or "Your own"

    @property
    def base(self) -> Base | None:
        return None if self.folder == paths.PARSER else base_of(self.folder)

    @property
    def speed(self) -> str:
        if self.folder == paths.PARSER or store.is_syntax(self.folder):
            return "Quick"
        encoder = store.read_manifest(self.folder, store.Manifest).network.encoder
        return "Slow" if self.base else "Medium" if encoder.kind == "transformer" else "Quick"

    @property
    def card(self) -> str:
        """The card as Markdown, with plain names for its figures. A taught model has none."""
        return _FIGURE.sub(lambda name: _in_words(name[1]), self._card())

    def figure(self, name: str) -> str:
        found = re.search(rf"\| `{name}` \| \**([\d.]+)", self._card())
        return found[1] if found else "–"

    def _card(self) -> str:
        file = self.folder / store.CARD
        return file.read_text("utf-8", errors="replace") if file.is_file() else ""


def listings(offered: Mapping[str, Path]) -> list[Listing]:
    """Return the shipped models, and then the others of those that are `offered` to a visitor."""
    folders = store.shipped() | {paths.PARSER.name: paths.PARSER} | dict(offered)
    return [Listing(name, folders[name]) for name in (_PURPOSES | folders) if name in folders]


def table_html(listed: list[Listing]) -> str:
    """A row's button reports its position."""
    rows = []
    for at, model in enumerate(listed):
        base = model.base
        download = f"{base.megabytes or '?'} MB" if base else "None"
        facts = (
            *map(model.figure, (*_FEEDBACK, "sst2_accuracy")),
            model.speed,
            download + (", already here" if base and base.is_on_machine() else ""),
        )
        # A narrow page hides the headings, and shows these small ones.
        cells = (f"<small>{x}: </small>{y}" for x, y in zip(_FACTS, facts, strict=True))
        name = in_html(model.name)
        button = f'<button data-start="{at}" data-end="{at}" aria-label="Try {name}">Try</button>'
        rows.append((f"<b>{name}</b>", in_html(model.purpose), *cells, button))
    return table(("Model", "What it is for", *_FACTS, "Trial"), rows, "listing")


def _in_words(figure: str) -> str:
    words = " ".join(_SPELLINGS.get(word, word) for word in figure.split("_"))
    return words[0].upper() + words[1:]
