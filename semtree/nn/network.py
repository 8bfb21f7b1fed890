"""An encoder with the sentiment composition module's heads and rule scores."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor, nn

from semtree import store
from semtree.chart import Potentials
from semtree.core.grammar.definition import Grammar
from semtree.core.settings import BiLSTMSettings, NetworkSettings
from semtree.nn.dropout import Dropout
from semtree.nn.encoders.bilstm import BiLSTMEncoder
from semtree.nn.encoders.encoding import Encoder, Encoding, Sentences
from semtree.nn.heads.constraints import Constraints
from semtree.nn.heads.labels import DeepHeads, LinearHeads, Scores, StrengthHead
from semtree.nn.heads.pooling import DiscoursePooling, Pooling
from semtree.nn.heads.prior import WordPrior
from semtree.nn.heads.targets import TargetHead
from semtree.nn.weights import Rows, StoredModule, Weights, by_rows, load_weights, read_weights
from semtree.store import format1
from semtree.text.identity import masked


class Reading(NamedTuple):
    """All that the network says about a batch of sentences. Edits start from here."""

    potentials: Potentials
    spans: Tensor  # [batch, first, last]: the part of the node scores that ignores the label
    summaries: Tensor  # [batch, size]
    targets: Tensor | None = None  # [batch, opinion word, target word], if there is such a head
    strengths: Tensor | None = None  # [batch, word], likewise


class Network(StoredModule):
    def __init__(
        self,
        settings: NetworkSettings,
        grammar: Grammar,
        base: str | None = None,
        expected_base: store.BaseIdentity | None = None,
    ) -> None:
        """`base` stands in for a transformer's own pretrained encoder."""
        super().__init__()
        self.settings = settings
        self.grammar = grammar
        self.constraints = Constraints(grammar)
        raised = (r for r in grammar.binary if grammar.labels[r.parent].strength == "raised")
        risers = {rule.left for rule in raised if rule.left in grammar.operators}
        self._turning = {w for w, own in grammar.listed_roles.items() if risers.intersection(own)}
        if isinstance(settings.encoder, BiLSTMSettings):
            self.encoder: Encoder = BiLSTMEncoder(settings.encoder, settings.dropout)
        else:
            from semtree.nn.encoders.transformer import TransformerEncoder  # slow to import

            self.encoder = TransformerEncoder(settings.encoder, base, expected_base)
        sizes = (
            self.encoder.low_size,
            self.encoder.top_size,
            len(grammar.roles),
            len(grammar.labels),
        )
        self.dropout = Dropout(settings.dropout)
        self.heads = (
            DeepHeads(*sizes, settings.head_width) if settings.head_width else LinearHeads(*sizes)
        )
        self.prior = WordPrior() if settings.word_prior else None
        self._prior_roles = [grammar.role_index[grammar.plain[name]] for name in WordPrior.CLASSES]
        self.binary, self.unary = (
            nn.Parameter(
                torch.tensor([grammar.starting_score(r, scoped=settings.scoped) for r in rules])
            )
            for rules in (grammar.binary, grammar.unary)
        )
        size = self.encoder.top_size
        self.pooling = DiscoursePooling(size) if settings.discourse else Pooling(size)
        self.targets = TargetHead(size, settings.target_width) if settings.target_width else None
        self.strengths = StrengthHead(size) if settings.strength else None

    def forward(self, sentences: Sentences) -> Reading:
        if self.settings.mask_identity:
            sentences = list(map(masked, sentences))
        return self._read(sentences, self.encoder(sentences))

    def _read(self, sentences: Sentences, encoding: Encoding) -> Reading:
        device, (low, top) = self.binary.device, encoding
        scores: Scores = self.heads(Encoding(self.dropout(low), self.dropout(top)))
        lengths = torch.tensor([len(forms) for forms in sentences], device=device)
        word = scores.word
        if self.prior:
            columns = torch.tensor(self._prior_roles, device=device)
            word = word.index_add(-1, columns, self.prior(sentences))
        side = word.new_zeros(*word.shape[:2], 2, scores.label.shape[-1])
        if self.settings.closed_classes:
            word = word + self.constraints.roles(sentences).to(device)
            if self.settings.mask_identity:
                word = word + self.constraints.impartial(sentences).to(device)
        if self.settings.scoped:
            side = self.constraints.sides(sentences).to(device)
        potentials = Potentials(
            self.grammar,
            lengths,
            word=word.log_softmax(-1),
            unary=self.unary.expand(len(sentences), -1),
            node=self.constraints.limit_widths(scores.label + scores.span[..., None], sentences),
            side=side,
            binary=self.binary.expand(len(sentences), -1),
        )
        summaries = top.sum(1) / lengths[:, None]
        if self.settings.discourse:
            turns = summaries.new_tensor([[forms[0] in self._turning] for forms in sentences])
            summaries = torch.cat([summaries, turns], -1)
        targets = self.targets(self.dropout(top)) if self.targets else None
        strengths = self.strengths(top) if self.strengths else None
        return Reading(potentials, scores.span, summaries, targets, strengths)

    def named_rows(self) -> Rows:
        grammar = self.grammar
        binary, unary = (tuple(map(str, rules)) for rules in (grammar.binary, grammar.unary))
        return _rows(self.settings, format1.RowNames(grammar.roles, grammar.symbols, binary, unary))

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

    def _read(self, sentences: Sentences, encoding: Encoding) -> Reading:
        top = encoding.top
        lengths = torch.tensor([len(forms) for forms in sentences], device=top.device)
        mean = self.dropout(top).sum(1, keepdim=True) / lengths[:, None, None]
        scores: Scores = self.heads(
            Encoding(mean.new_zeros(*mean.shape[:2], self.encoder.low_size), mean)
        )
        blank = Potentials.zeros(self.grammar, torch.ones_like(lengths), words=1)
        return Reading(
            replace(blank, node=scores.label), scores.span, top.sum(1) / lengths[:, None]
        )


def load_network(folder: Path, base: str | Path | None) -> tuple[store.Manifest, Network]:
    manifest = store.read_manifest(folder, store.Manifest)
    weights = stored_weights(folder, manifest)
    network = Network(
        manifest.network, manifest.grammar, str(base) if base else None, manifest.base
    )
    load_weights(folder, manifest, network, weights)
    return manifest, network


def stored_weights(folder: Path, manifest: store.Manifest) -> Weights:
    """Read a folder of any format, with the rows of labels and rules under their own names."""
    weights = read_weights(folder, manifest)
    if manifest.format > 1:
        return weights
    renamed = {format1.RENAMED_WEIGHTS.get(name, name): w for name, w in weights.items()}
    return by_rows(renamed, _rows(manifest.network, format1.row_names(manifest.network.grammar)))


def _rows(settings: NetworkSettings, names: format1.RowNames) -> Rows:
    heads = DeepHeads if settings.head_width else LinearHeads
    layers = heads.named_rows(names.roles, names.labels)
    rows = {f"heads.{name}.{part}": layers[name] for name in layers for part in ("weight", "bias")}
    return rows | {"binary": names.binary, "unary": names.unary}
