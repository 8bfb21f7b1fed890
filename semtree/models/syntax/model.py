"""A trained syntax model: text in, verdicts and the sentiment of every phrase out."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Self

import numpy as np

from semtree import store
from semtree.core.results.syntax_explanation import (
    Classes,
    SyntaxExplanation,
    SyntaxNode,
    SyntaxSentence,
    SyntaxVerdict,
    named,
)
from semtree.lexicon import Lexicon
from semtree.models.classifier import Classifier, Entries
from semtree.models.syntax.networks import SequentialNetwork, SyntaxNetwork, TreeNetwork, build
from semtree.models.syntax.parser import Parser, shared_parser
from semtree.models.syntax.trees import TaggedTree
from semtree.nn.runtime.batching import by_length
from semtree.nn.runtime.devices import choose_device
from semtree.nn.runtime.inference import inference
from semtree.nn.weights import load_weights
from semtree.text import Document, Word
from semtree.text.language import warnings_for
from semtree.util.errors import SemtreeError

_Passage = tuple[str, Sequence[Word]]  # the whole text, and a sentence's words


class SyntaxModel(Classifier[SyntaxExplanation, SyntaxVerdict]):
    """Get one from `semtree.load`. No call changes it, so threads may share it."""

    def __init__(self, name: str, network: SyntaxNetwork, device: str = "auto") -> None:
        self.name = name
        self._network = network.eval().to(choose_device(device))
        self._parser = shared_parser(device) if isinstance(network, TreeNetwork) else None

    @classmethod
    def load(cls, model: str | Path, device: str = "auto") -> Self:
        folder = store.locate(model)
        manifest = store.read_manifest(folder, store.SyntaxManifest)
        network = build(manifest.network, manifest.classes, manifest.tags)
        load_weights(folder, manifest, network)
        return cls(manifest.name, network, device)

    @property
    def transitions(self) -> dict[str, dict[str, Classes]]:
        """For each negator and intensifier of an LR model, what it makes of each class."""
        network = self._network
        if not isinstance(network, SequentialNetwork) or not network.regularisers:
            return {}
        return {
            word: dict(zip(named(rows[0]), map(named, rows), strict=True))
            for word, rows in network.regularisers.transitions().items()
        }

    def _checked(self, entries: Entries) -> Lexicon:
        if lexicon := Lexicon(entries):
            raise SemtreeError(f"{self.name} takes no lexicon; the bilstm and bert models do")
        return lexicon

    def _verdicts(self, documents: Sequence[Document], lexicon: Lexicon) -> Iterator[SyntaxVerdict]:
        return (SyntaxVerdict.of(e.classes) for e in self._explanations(documents, lexicon))

    def _explanations(
        self, documents: Sequence[Document], _: Lexicon
    ) -> Iterator[SyntaxExplanation]:
        """A text's classes are the mean of its sentences', weighted by how polar those are."""
        passages = [(d.text, words) for d in documents for words in d.sentences]
        found: dict[int, SyntaxNode] = {}
        for rows in by_length([len(words) for _, words in passages]):
            with inference(self._network):
                found.update(zip(rows, self._read([passages[row] for row in rows]), strict=True))
        trees = (found[row] for row in range(len(passages)))
        for document in documents:
            roots = [next(trees) for _ in document.sentences]
            weights = np.array([1.01 - root.classes.get("neutral", 0.0) for root in roots])
            weights /= weights.sum()
            pooled = weights @ np.array([list(root.classes.values()) for root in roots])
            pairs = zip(weights.tolist(), roots, strict=True)
            sentences = tuple(SyntaxSentence.of(root.classes, w, root) for w, root in pairs)
            warnings = tuple(warnings_for(document))
            yield SyntaxExplanation.of(
                named(pooled.tolist()), self.name, document.text, sentences, warnings
            )

    def _read(self, batch: Sequence[_Passage]) -> Iterator[SyntaxNode]:
        if isinstance(self._network, SequentialNetwork):
            return _word_by_word(self._network, batch)
        assert self._parser
        return _along_trees(self._network, self._parser, batch)


def _place(passage: _Passage, first: int, after: int) -> tuple[int, int, str]:
    text, words = passage
    start, end = words[first].start, words[after - 1].end
    return start, end, text[start:end]


def _along_trees(
    network: TreeNetwork, parser: Parser, batch: Sequence[_Passage]
) -> Iterator[SyntaxNode]:
    parses = parser.parse_forms([[word.form for word in words] for _, words in batch])
    trees = [TaggedTree.of(parse.words, parse) for parse in parses]
    logits, gates = network(trees)
    rows = zip(logits.cpu().double().softmax(-1).tolist(), gates.tolist(), strict=True)
    for passage, tree in zip(batch, trees, strict=True):
        found = [next(rows) for _ in tree.spans]
        children = [[child for child in pair if child >= 0] for pair in tree.children.tolist()]
        kept = {
            child: gate
            for pair, (_, own) in zip(children, found, strict=True)
            for child, gate in zip(pair, own, strict=False)
            if not math.isnan(gate)
        }
        nodes: list[SyntaxNode] = []
        for at, span in enumerate(tree.spans):
            below = tuple(nodes[child] for child in children[at])
            place, classes = _place(passage, *span), named(found[at][0])
            nodes.append(SyntaxNode(tree.tags[at], *place, classes, below, kept.get(at)))
        yield nodes[-1]


def _word_by_word(network: SequentialNetwork, batch: Sequence[_Passage]) -> Iterator[SyntaxNode]:
    scores = network([[word.form for word in words] for _, words in batch])
    wholes = scores.logits.cpu().double().softmax(-1).tolist()
    steps = scores.readers.permute(1, 2, 0, 3).tolist()
    for passage, whole, own in zip(batch, wholes, steps, strict=True):
        count, words = len(passage[1]), []
        for at, (right, *left) in enumerate(own[:count]):
            place, from_left = _place(passage, at, at + 1), named(left[0]) if left else None
            words.append(SyntaxNode("", *place, named(right), from_left=from_left))
        yield SyntaxNode("", *_place(passage, 0, count), named(whole), tuple(words))
