"""A text that has been read once, and can be questioned without running the encoder again."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral
from typing import NamedTuple, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from semtree.chart import TreeDistribution
from semtree.chart.logspace import IMPOSSIBLE, logsumexp
from semtree.core.grammar.definition import CLASSES, LABELS
from semtree.core.results.account import Account
from semtree.core.results.explanation import Explanation, Node, Verdict
from semtree.core.results.whatif import Edit, PinLabel, SwitchOff
from semtree.lexicon import Lexicon
from semtree.models.classifier import Entries
from semtree.models.semantic.accounting import document_account, sentence_account
from semtree.models.semantic.decoding import SentenceInText, decode, decode_ranked
from semtree.models.semantic.edits import with_changes
from semtree.models.semantic.prediction import Encoded, Prediction, checked_lexicon, predict
from semtree.models.semantic.smallest_flip import fewest_edits, smallest_flip
from semtree.models.semantic.word_effects import odds_if_neutral
from semtree.nn.network import Network
from semtree.nn.runtime.inference import inference
from semtree.text import Document
from semtree.util.errors import SemtreeError

MOST_TREES = 100
_MOST_FLIPPED = 10  # sentences


class RankedTree(NamedTuple):
    tree: Node
    probability: float  # the trees of a label share out that label's probability


class WordEffect(NamedTuple):
    text: str
    start: int
    end: int
    fall: float  # negative for a word that speaks against the verdict


class SpanMarginals(NamedTuple):
    words: tuple[str, ...]
    probabilities: NDArray[np.float64]  # [first word, last word, label]


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Get one from `Model.analyse`. It never changes: an edit returns another.

    Where a method takes `sentence`, that is a position in `explanation.sentences`.
    """

    _model: str
    _network: Network
    _document: Document
    _batches: tuple[Encoded, ...]
    lexicon: Lexicon
    edits: tuple[Edit, ...] = ()

    @cached_property
    def explanation(self) -> Explanation:
        """The verdict and the trees, under the lexicon and the edits."""
        return self._prediction.explanation(self._model, self.edits)

    def edited(self, *edits: Edit) -> Self:
        """Add edits. A pin replaces an earlier one on the same words."""
        kept: dict[object, Edit] = {}
        for edit in (*self.edits, *map(self._checked, edits)):
            key = (edit.start, edit.end) if isinstance(edit, PinLabel) else edit
            kept.pop(key, None)
            kept[key] = edit
        return replace(self, edits=tuple(kept.values())) if edits else self

    def with_lexicon(self, lexicon: Entries) -> Self:
        """Replace the lexicon, and keep the edits."""
        return replace(self, lexicon=checked_lexicon(lexicon, self._network.grammar, self._model))

    def best_tree(self, label: str, sentence: int = 0) -> Node | None:
        """Return the best tree for "negative", "neutral" or "positive", if it has any."""
        with inference(self._network):
            passage, _, trees = self._sentence(sentence)
            wanted = self._class(label)
            if trees.class_scores[0, wanted] == IMPOSSIBLE:
                return None
            return decode(trees, wanted, [passage])[0].node()

    def top_trees(self, k: int = 5, sentence: int = 0) -> list[RankedTree]:
        """Return the k likeliest trees of any label, or all if there are fewer."""
        if not isinstance(k, Integral) or not 1 <= k <= MOST_TREES:
            raise SemtreeError(f"k must be a whole number from 1 to {MOST_TREES}")
        with inference(self._network):
            passage, _, trees = self._sentence(sentence)
            totals = trees.class_scores[0]
            shift = self._network.pooling.sentences(totals) - totals.nan_to_num(neginf=0.0)
            every_class = torch.arange(len(CLASSES), device=totals.device)
            root = logsumexp(trees.rooted_in(every_class) + shift[:, None], 0)
            scores, derivations = zip(*trees.top_k(k, root), strict=True)
            found = [tree.node() for tree in decode_ranked(trees, derivations, passage)]
        return list(map(RankedTree, found, np.exp(scores).tolist()))

    def span_marginals(self, sentence: int = 0, labels: Sequence[str] = LABELS) -> SpanMarginals:
        """Return how likely each span is to be a node with each of `labels`, given the verdict.

        Any other label of the model counts as the plain one of its class.
        """
        with inference(self._network):
            passage, verdict, trees = self._sentence(sentence)
            marginals = trees.node_marginals(trees.rooted_in(self._class(verdict.label)))[0]
        words = tuple(passage.slice(at, at + 1) for at in range(len(passage.words)))
        grammar = self._network.grammar
        counted = [
            x if x in labels else grammar.plain[grammar.polarity(x)] for x in grammar.symbols
        ]
        columns = np.array([[own == label for label in labels] for own in counted], dtype=float)
        return SpanMarginals(words, marginals.cpu().numpy() @ columns)

    def smallest_flip(self, label: str | None = None, sentence: int = 0) -> Edit | None:
        """Return the least edit that gives the sentence `label`, by default the opposite one.

        A word is less than a kind of rule, and that is less than a phrase. Only labels that the
        model allows are tried, and the whole sentence is never pinned.
        """
        with inference(self._network):
            passage, verdict, trees = self._sentence(sentence)
            target = int(self._class(label or verdict.opposite))
            if CLASSES[target] == verdict.label:
                raise SemtreeError(f"the sentence is {verdict.label} already")
            return smallest_flip(trees, passage, target, self._network.pooling.sentences)

    def text_flip(self, label: str | None = None) -> tuple[Edit, ...] | None:
        """Return a few edits that give the whole text `label`, by default the opposite one.

        Each is the smallest flip of one sentence, and none can be left out. The search goes
        from the heaviest sentence down, and gives up after ten.
        """
        target = CLASSES[int(self._class(label or self.explanation.opposite))]
        if target == self.explanation.label:
            raise SemtreeError(f"the text is {target} already")
        sentences = self.explanation.sentences
        opposing = [at for at, sentence in enumerate(sentences) if sentence.label != target]
        heaviest = sorted(opposing, key=lambda at: -sentences[at].weight)[:_MOST_FLIPPED]

        def flips(edits: Sequence[Edit]) -> bool:
            found = self._predict(self.edited(*edits).edits, with_trees=False)
            return found.verdict.label == target

        candidates = (self.smallest_flip(target, at) for at in heaviest)
        return fewest_edits(filter(None, candidates), flips)

    def account(self, sentence: int | None = None) -> Account | None:
        """Split a verdict's log-odds against the runner-up; None if no other label has a tree.

        Without `sentence`, a text of several sentences is split by sentence.
        """
        if sentence is None and len(self._document.sentences) > 1:
            return document_account(self.explanation)
        with inference(self._network):
            passage, verdict, trees = self._sentence(sentence or 0)
            return sentence_account(trees, passage, verdict)

    def word_effects(self, sentence: int = 0) -> list[WordEffect]:
        """Return for each word how far the verdict's probability would fall if it were neutral."""
        with inference(self._network):
            passage, verdict, trees = self._sentence(sentence)
            given = trees.potentials, self._class(verdict.label), self._network.pooling.sentences
            falls = verdict.probabilities[verdict.label] - odds_if_neutral(*given)[0].sigmoid()
        return [
            WordEffect(passage.text[word.start : word.end], word.start, word.end, fall)
            for word, fall in zip(passage.words, falls.tolist(), strict=True)
        ]

    def __repr__(self) -> str:
        return f"<semtree.Analysis by {self._model}, with {len(self.edits)} edits>"

    def _repr_html_(self) -> str:
        return self.explanation._repr_html_()

    @cached_property
    def _prediction(self) -> Prediction:
        return self._predict(self.edits, with_trees=True)

    def _predict(self, edits: Sequence[Edit], *, with_trees: bool) -> Prediction:
        given = self._network, [self._document], self.lexicon, edits
        return predict(*given, encoded=self._batches, with_trees=with_trees)[0]

    def _sentence(self, at: int) -> tuple[SentenceInText, Verdict, TreeDistribution]:
        count = len(self._document.sentences)
        if not isinstance(at, Integral) or not 0 <= at < count:
            raise SemtreeError(f"no sentence {at!r}: the text has {count}, counted from 0")
        passage, verdict, _ = self._prediction.sentences[at]
        batch = next(batch for batch in self._batches if at in batch.rows)
        alone = batch.reading.potentials.sentence(batch.rows.index(at))
        trees = TreeDistribution(with_changes(alone, [passage.changes]))
        return passage, verdict, trees.for_marginals()

    def _class(self, label: str) -> Tensor:
        if label not in CLASSES:
            raise SemtreeError(f"{label!r} is not one of {', '.join(CLASSES)}")
        return torch.tensor([CLASSES.index(label)])

    def _checked(self, edit: Edit) -> Edit:
        grammar = self._network.grammar
        if isinstance(edit, SwitchOff):
            if edit.kind not in grammar.switches:
                raise SemtreeError(f"{self._model} has no {edit.kind} rules")
            return edit
        if not isinstance(edit, PinLabel):
            raise SemtreeError(f"an edit is a PinLabel or a SwitchOff, not {edit!r}")
        if edit.label not in grammar.labels:
            known = " ".join(grammar.symbols)
            raise SemtreeError(f"{edit.label!r} is not a label of {self._model}; it has {known}")
        passages = (
            SentenceInText(self._document.text, words) for words in self._document.sentences
        )
        spans = (passage.span(edit.start, edit.end) for passage in passages)
        if not (span := next(filter(None, spans), None)):
            raise SemtreeError(
                f"characters {edit.start} to {edit.end} are not whole words of one sentence"
            )
        word = span[1] - span[0] == 1
        phrases = {rule.parent for rule in grammar.binary}
        if edit.label not in (grammar.roles if word else phrases):
            what, name = "word" if word else "phrase", grammar.labels[edit.label].name
            raise SemtreeError(f"in {self._model}, no {what} can be {name}")
        return edit
