"""A trained model: text in, verdicts and explanations out."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from semtree import store
from semtree.core.grammar.definition import Grammar
from semtree.core.results.explanation import Explanation, Verdict
from semtree.lexicon import Lexicon
from semtree.models.classifier import Classifier, Entries
from semtree.models.semantic.analysis import Analysis
from semtree.models.semantic.prediction import checked_lexicon, encode, predict
from semtree.models.semantic.word_search import WordRoles, look_up
from semtree.nn.network import Network, load_network
from semtree.nn.runtime.devices import choose_device
from semtree.text import Document, Input, segment


class Rule(NamedTuple):
    kind: str
    children: tuple[str, ...]  # two labels, or a word's role
    parent: str
    score: float  # learned; a tree scores the sum of its parts


class Model(Classifier[Explanation, Verdict]):
    """A semantic-tree model, from `semtree.load`. No call changes it, so threads may share it."""

    def __init__(self, name: str, network: Network) -> None:
        self.name = name
        self._network = network.eval()

    @classmethod
    def load(
        cls,
        model: str | Path,
        device: str = "auto",
        base: str | Path | None = None,
        *,
        int8: bool = True,
    ) -> Self:
        """The same as `semtree.load`, for a semantic-tree model only."""
        folder, chosen = store.locate(model), choose_device(device)
        manifest, network = load_network(folder, base)
        network.to(chosen)
        if int8:
            network.encoder.use_int8(training=False)
        network.encoder.merge_adapters()
        return cls(manifest.name, network)

    def analyse(self, text: Input, lexicon: Entries = None) -> Analysis:
        """Read a text once, to edit and question its trees."""
        entries = self._checked(lexicon)
        batches = tuple(encode(self._network, [document := segment(text)]))
        return Analysis(self.name, self._network, document, batches, entries)

    @property
    def network(self) -> Network:
        """For semtree's own training code. It is shared, so change only a copy."""
        return self._network

    @property
    def grammar(self) -> Grammar:
        """The labels and rules of its trees, and what they mean."""
        return self._network.grammar

    @property
    def roles(self) -> tuple[str, ...]:
        """The roles that a word can have."""
        return self._network.grammar.roles

    @property
    def rules(self) -> list[Rule]:
        """Each rule's `kind`, `children`, `parent` and learned `score`."""
        network = self._network
        scores = network.binary.tolist() + network.unary.tolist()
        return [
            Rule(rule.kind, rule.symbols[:-1], rule.parent, score)
            for rule, score in zip(network.grammar.rules, scores, strict=True)
        ]

    def look_up(self, query: str = "") -> list[WordRoles]:
        """Return the query's own words, then matches in the built-in lexicon, then completions.

        The name of a role finds the words that are listed with it, and "" finds all.
        """
        return look_up(self._network, query)

    def _checked(self, entries: Entries) -> Lexicon:
        return checked_lexicon(entries, self._network.grammar, self.name)

    def _explanations(
        self, documents: Sequence[Document], lexicon: Lexicon
    ) -> Iterator[Explanation]:
        found = predict(self._network, documents, lexicon, with_trees=True)
        return (prediction.explanation(self.name) for prediction in found)

    def _verdicts(self, documents: Sequence[Document], lexicon: Lexicon) -> Iterator[Verdict]:
        found = predict(self._network, documents, lexicon, with_trees=False)
        return (prediction.verdict for prediction in found)
