"""A small constituency parser and tagger, for the skeletons that trees are compared with."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Self

import torch

from semtree import store
from semtree.chart import SpanDistribution
from semtree.core.parse import Parse, Span
from semtree.nn.parsing import ParserNetwork
from semtree.nn.runtime.batching import by_length
from semtree.nn.runtime.devices import choose_device
from semtree.nn.runtime.inference import inference
from semtree.nn.weights import load_weights
from semtree.text import Input, segment
from semtree.util import paths
from semtree.util.errors import SemtreeError

_LIKELY = 0.4  # a bracket raises the expected F1 if its probability is over about half of F1


class Parser:
    """A constituency parser, from `semtree.load_parser`. Threads may share it."""

    def __init__(self, manifest: store.ParserManifest, network: ParserNetwork) -> None:
        self.manifest = manifest
        self._network = network

    @classmethod
    def load(cls, folder: str | Path | None = None, device: str = "auto") -> Self:
        place = Path(folder or paths.PARSER).expanduser()
        manifest = store.read_manifest(place, store.ParserManifest)
        network = ParserNetwork(manifest.network, len(manifest.tags), len(manifest.labels))
        load_weights(place, manifest, network)
        return cls(manifest, network.to(choose_device(device)))

    def parse(self, text: Input) -> list[Parse]:
        """Return a parse for each sentence, over the words that its semantic tree has."""
        return self.parse_many([text])[0]

    def parse_many(self, inputs: Iterable[Input]) -> list[list[Parse]]:
        """Return what `parse` does for each input, computed in batches."""
        if isinstance(inputs, str) or not isinstance(inputs, Iterable):
            raise SemtreeError("expected a list of inputs; for one text, use parse")
        documents = [segment(given) for given in inputs]
        forms = [[word.form for word in words] for d in documents for words in d.sentences]
        parses = iter(self.parse_forms(forms))
        return [
            [
                replace(next(parses), words=tuple(d.text[w.start : w.end] for w in words))
                for words in d.sentences
            ]
            for d in documents
        ]

    def parse_forms(self, sentences: Sequence[Sequence[str]]) -> list[Parse]:
        """Parse lists of words that are already normalised as models read them."""
        found: dict[int, Parse] = {}
        with inference(self._network):
            for rows in by_length(list(map(len, sentences))):
                found.update(zip(rows, self._batch([sentences[row] for row in rows]), strict=True))
        return [found[row] for row in range(len(sentences))]

    def _batch(self, sentences: Sequence[Sequence[str]]) -> Iterable[Parse]:
        """Choose the nested brackets that are the most likely one by one."""
        scores = self._network(sentences)
        best, labels = scores.label.max(-1)
        gain = scores.bracketings.marginals() * (best - scores.span).exp() - _LIKELY
        kept = SpanDistribution(gain.clamp(min=0), scores.lengths).viterbi() & (gain > 0)
        kept[torch.arange(len(kept)), 0, scores.lengths - 1] = True
        tags, labels = scores.tag.argmax(-1).tolist(), labels.cpu()
        for row, forms in enumerate(sentences):
            found: dict[Span, tuple[str, ...]] = {
                (at, at + 1): (self.manifest.tags[tags[row][at]],) for at in range(len(forms))
            }
            for i, j in kept[row].nonzero().tolist():
                chain = self.manifest.labels[int(labels[row, i, j])].split()
                found[i, j + 1] = (*chain, *found.get((i, j + 1), ()))
            yield Parse(tuple(forms), found)


@cache
def shared_parser(device: str = "auto") -> Parser:
    return Parser.load(device=device)
