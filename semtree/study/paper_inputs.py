"""BiLSTM networks that read what the paper's may have read, to see if that closes the gap.

They exist only within a run of the study: no model folder can hold them.
"""

from collections.abc import Iterable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from semtree.core.grammar.definition import Grammar
from semtree.core.settings import NetworkSettings
from semtree.corpora.reading import Corpora
from semtree.models.syntax.parser import shared_parser
from semtree.nn.encoders.encoding import Sentences, pad_rows
from semtree.nn.encoders.vectors import UNKNOWN, shared_vectors
from semtree.nn.network import Network
from semtree.training.data.treebank import given_forms
from semtree.util.errors import SemtreeError

_SPACY_MODEL = "en_core_web_lg"  # the source of the shared table


class TagVectors(nn.Module):
    """A learned vector for each word's part of speech, in place of the vector of its spelling."""

    def __init__(self, size: int, corpora: Corpora) -> None:
        super().__init__()
        parses = (parse for split in ("train", "dev", "test") for parse in corpora.parses(split))
        self._tags = {given_forms(parse): parse.tags for parse in parses}
        names = sorted({tag for tags in self._tags.values() for tag in tags})
        self._rows = {tag: row for row, tag in enumerate(names, 1)}
        self.table = nn.Embedding(len(names) + 1, size)

    def forward(self, sentences: Sentences) -> Tensor:
        """Sentences that the corpus has no parse of are tagged by our own parser."""
        if new := [forms for forms in map(tuple, sentences) if forms not in self._tags]:
            self._tags |= {p.words: p.tags for p in shared_parser().parse_forms(new)}
        rows = [[self._rows.get(tag, 0) for tag in self._tags[tuple(s)]] for s in sentences]
        return self.table(pad_rows(rows, 0).to(self.table.weight.device))


class TrainedVectors(nn.Module):
    """The shared table, with a learned change to the vector of each of some words."""

    def __init__(self, forms: Iterable[str]) -> None:
        super().__init__()
        self._shared = shared_vectors()
        self.pieces = self._shared.pieces
        rows = sorted({row for form in forms for row in self.pieces(form)} - {UNKNOWN})
        self._places = torch.zeros(len(self._shared.words), dtype=torch.long)
        self._places[rows] = torch.arange(1, len(rows) + 1)
        self.changes = nn.Embedding(len(rows) + 1, self._shared.size, padding_idx=0)
        nn.init.zeros_(self.changes.weight)

    def lookup(self, rows: Tensor) -> Tensor:
        device = self.changes.weight.device
        return self._shared.lookup(rows).to(device) + self.changes(self._places[rows].to(device))


class UnquantisedVectors:
    """The shared table's words, with the vectors that it was compressed from."""

    def __init__(self, words: Sequence[str], vectors: Tensor) -> None:
        if list(words) != shared_vectors().words:
            raise SemtreeError(f"this {_SPACY_MODEL} is not the one that the word vectors are from")
        self.pieces, self._vectors = shared_vectors().pieces, vectors.clone()
        self._vectors[UNKNOWN] = 0

    def lookup(self, rows: Tensor) -> Tensor:
        return self._vectors[rows]


def _unquantised() -> UnquantisedVectors:
    found = find_spec(_SPACY_MODEL)
    if not (found and found.origin and find_spec("wordfreq")):
        raise SemtreeError(f"it needs spaCy's model {_SPACY_MODEL}, and the package wordfreq")
    from semtree.training.data.build_vectors import common_words

    (folder,) = Path(found.origin).parent.glob(f"{_SPACY_MODEL}-*")
    return UnquantisedVectors(*common_words(str(folder)))


def network_for(
    variant: str, corpora: Corpora, settings: NetworkSettings, grammar: Grammar, base: str | None
) -> Network:
    """Return a network with the inputs of a variant. Most variants have the usual ones."""
    network = Network(settings, grammar, base)
    encoder: Any = network.encoder  # its parts are replaced by others that act alike
    if variant == "tags" and settings.encoder.kind == "bilstm":
        encoder.spelling = TagVectors(settings.encoder.spelling, corpora)
    elif variant == "trained-vectors":
        forms = (form for parse in corpora.parses("train") for form in given_forms(parse))
        encoder.vectors = TrainedVectors(forms)
    elif variant == "unquantised":
        encoder.vectors = _unquantised()
    return network
