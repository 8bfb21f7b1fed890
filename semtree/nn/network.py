"""An encoder with the sentiment composition module's heads and rule scores."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from semtree import storage
from semtree.chart import Potentials
from semtree.chart.logspace import allow
from semtree.function_words import FunctionWords
from semtree.grammar import GRAMMARS, OPERATORS, ROLES, BinaryRule
from semtree.nn.bilstm import BiLSTMEncoder
from semtree.nn.constraints import Constraints
from semtree.nn.dropout import Dropout
from semtree.nn.encoding import Encoder, Encoding, Sentences
from semtree.nn.heads import DeepHeads, LinearHeads, Scores
from semtree.nn.pooling import Pooling
from semtree.nn.prior import WordPrior
from semtree.nn.weights import StoredModule, load_weights
from semtree.settings import BiLSTMSettings, NetworkSettings


class Reading(NamedTuple):
    """All that the network says about a batch of sentences. Edits start from here."""

    potentials: Potentials
    spans: Tensor  # [batch, first, last]: the part of the node scores that ignores the label
    summaries: Tensor  # [batch, size]


class Network(StoredModule):
    def __init__(
        self, settings: NetworkSettings, function_words: FunctionWords, base: str | None = None
    ) -> None:
        super().__init__()
        self.settings = settings
        self.function_words = function_words
        self.grammar = GRAMMARS[settings.grammar]
        self.constraints = Constraints(function_words)
        if isinstance(settings.encoder, BiLSTMSettings):
            self.encoder: Encoder = BiLSTMEncoder(settings.encoder, settings.dropout)
        else:
            from semtree.nn.transformer import TransformerEncoder  # slow to import

            self.encoder = TransformerEncoder(settings.encoder, base)
        low, top = self.encoder.low_size, self.encoder.top_size
        self.dropout = Dropout(settings.dropout)
        self.heads = (
            DeepHeads(low, top, settings.head_width)
            if settings.head_width
            else LinearHeads(low, top)
        )
        self.prior = WordPrior() if settings.word_prior else None
        self.binary = nn.Parameter(torch.tensor(list(map(self._first_score, self.grammar.binary))))
        self.unary = nn.Parameter(torch.zeros(len(self.grammar.unary)))
        self.pooling = Pooling(top)

    def _first_score(self, rule: BinaryRule) -> float:
        """Start so that an operator wins where there is one, and acts on what follows it."""
        backwards = self.settings.scoped and rule.right in ("D", "I")
        return -3.0 if backwards else -2.0 if rule.kind == "outweighing" else 0.0

    def forward(self, sentences: Sentences) -> Reading:
        device = self.binary.device
        low, top = self.encoder(sentences)
        scores: Scores = self.heads(Encoding(self.dropout(low), self.dropout(top)))
        lengths = torch.tensor([len(forms) for forms in sentences], device=device)
        word = scores.word + allow(torch.tensor([r in self.grammar.roles for r in ROLES])).to(
            device
        )
        if self.prior:
            word = word + pad(self.prior(sentences), (0, len(OPERATORS)))
        side = word.new_zeros(*word.shape[:2], 2, scores.label.shape[-1])
        if self.settings.closed_classes:
            word = word + self.constraints.roles(sentences).to(device)
        if self.settings.scoped:
            side = self.constraints.sides(sentences).to(device)
        potentials = Potentials(
            self.grammar,
            lengths,
            word=word.log_softmax(-1),
            unary=self.unary.expand(len(sentences), -1),
            node=scores.label + scores.span.unsqueeze(-1),
            side=side,
            binary=self.binary.expand(len(sentences), -1),
        )
        return Reading(potentials, scores.span, top.sum(1) / lengths[:, None])

    def own_weights(self) -> dict[str, Tensor]:
        """Return what a model folder stores: everything but a pretrained encoder's weights."""
        trained = {
            name: weight.detach()
            for name, weight in self.named_parameters()
            if weight.requires_grad or not name.startswith("encoder.")
        }
        return trained | dict(self.pooling.named_buffers("pooling"))


class PlainNetwork(Network):
    """The study's baseline: a sentence is one cell, which the label head scores from its mean."""

    def forward(self, sentences: Sentences) -> Reading:
        top = self.encoder(sentences).top
        lengths = torch.tensor([len(forms) for forms in sentences], device=top.device)
        mean = self.dropout(top).sum(1, keepdim=True) / lengths[:, None, None]
        scores: Scores = self.heads(
            Encoding(mean.new_zeros(*mean.shape[:2], self.encoder.low_size), mean)
        )
        blank = Potentials.zeros(self.grammar, torch.ones_like(lengths), words=1)
        return Reading(
            replace(blank, node=scores.label), scores.span, top.sum(1) / lengths[:, None]
        )


def load_network(folder: Path, base: str | Path | None) -> tuple[storage.Manifest, Network]:
    manifest = storage.read_manifest(folder, storage.Manifest)
    network = Network(manifest.network, manifest.function_words, str(base) if base else None)
    load_weights(folder, manifest, network)
    return manifest, network
