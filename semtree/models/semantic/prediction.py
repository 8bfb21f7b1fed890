"""From sentences to verdicts and trees, in two steps: encode once, then predict under any edits."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import torch
from torch import Tensor

from semtree.chart import Potentials, TreeDistribution
from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.core.matches import Match
from semtree.core.results.explanation import Explanation, SentenceExplanation, Verdict
from semtree.core.results.opinions import FindTargets, read_opinions
from semtree.core.results.target_rules import targets_by_rule
from semtree.core.results.whatif import Edit
from semtree.lexicon import Lexicon
from semtree.models.classifier import Entries
from semtree.models.semantic.conflicts import fewest_overruled
from semtree.models.semantic.decoding import SentenceInText, decode
from semtree.models.semantic.edits import Change, with_changes
from semtree.models.semantic.targets import targets_by_head
from semtree.nn.network import Network, Reading
from semtree.nn.runtime.batching import by_length
from semtree.nn.runtime.inference import inference
from semtree.nn.runtime.threads import map_batches
from semtree.text import Document
from semtree.text.language import warnings_for
from semtree.util.errors import SemtreeError

B = TypeVar("B")
R = TypeVar("R")

_CLOSE = 0.3  # the probability from which the runner-up's tree is shown as a rival


class Encoded(NamedTuple):
    """What the network says of a batch of sentences."""

    rows: list[int]  # their positions among all sentences
    reading: Reading


_Batch = tuple[list[int], Reading | None]  # an `Encoded`, or rows that are yet to be read


class Prediction(NamedTuple):
    document: Document
    verdict: Verdict
    sentences: list[tuple[SentenceInText, Verdict, float]]  # with their weights

    def explanation(self, model: str, edits: tuple[Edit, ...] = ()) -> Explanation:
        document, verdict, found = self
        warnings = [*warnings_for(document), *(w for own, _, _ in found for w in own.warnings)]
        sentences = tuple(
            SentenceExplanation(
                own.label,
                own.probabilities,
                weight,
                passage.tree.node(),
                passage.rival.node() if passage.rival else None,
                passage.opinions,
            )
            for passage, own, weight in found
            if passage.tree
        )
        distinct = tuple(dict.fromkeys(warnings))
        return Explanation(
            verdict.label, verdict.probabilities, model, document.text, sentences, distinct, edits
        )


def checked_lexicon(entries: Entries, grammar: Grammar, model: str) -> Lexicon:
    lexicon = entries if isinstance(entries, Lexicon) else Lexicon(entries, grammar)
    for phrase, role in lexicon.items():
        if role not in grammar.entry_roles:
            raise SemtreeError(f"{model} has no {lexicon.name_of(role)} role to give {phrase!r}")
    return lexicon


def encode(network: Network, documents: Sequence[Document]) -> Iterator[Encoded]:
    sentences = [[word.form for word in words] for d in documents for words in d.sentences]

    def encoded(rows: list[int]) -> Encoded:
        return Encoded(rows, network([sentences[row] for row in rows]))

    return _each_batch(network, encoded, by_length(list(map(len, sentences))))


def _each_batch(network: Network, work: Callable[[B], R], batches: Sequence[B]) -> Iterator[R]:
    def inferred(batch: B) -> R:
        with inference(network):
            return work(batch)

    return map_batches(inferred, batches) if network.binary.is_cpu else map(inferred, batches)


def predict(
    network: Network,
    documents: Sequence[Document],
    lexicon: Lexicon,
    edits: Sequence[Edit] = (),
    *,
    encoded: Sequence[Encoded] = (),
    with_trees: bool,
) -> list[Prediction]:
    """The network reads the documents, unless they are `encoded` already."""
    passages = [SentenceInText(d.text, words) for d in documents for words in d.sentences]
    if not passages:
        return []
    for passage in passages:
        if lexicon:
            passage.changes += lexicon.matcher.find(passage.forms)
        passage.changes += passage.placed(edits, network.grammar)
    pooling, lengths = network.pooling, [len(passage.words) for passage in passages]
    batches: Sequence[_Batch] = encoded or [(rows, None) for rows in by_length(lengths)]

    def parsed(given: _Batch) -> tuple[Tensor, Tensor]:
        """Return the log probabilities and the summaries of a batch, and add its trees."""
        rows, reading = given
        batch = [passages[row] for row in rows]
        reading = reading or network([passage.forms for passage in batch])
        trees = _edited(reading.potentials, batch, with_trees=with_trees)
        verdicts = pooling.sentences(trees.class_scores)
        if with_trees:
            _add_trees(trees, verdicts, batch)
            _add_opinions(reading, batch, network.settings.least_target_odds)
        return verdicts, reading.summaries

    with inference(network):
        own = pooling.by_summary.new_empty(len(passages), len(CLASSES))
        summaries = own.new_empty(len(passages), pooling.summary_size)
        for (rows, _), found in zip(batches, _each_batch(network, parsed, batches), strict=True):
            own[rows], summaries[rows] = found
        sizes = torch.tensor([len(d.sentences) for d in documents], device=own.device)
        pooled, weights = pooling(own, summaries, sizes)
    results = zip(passages, _verdicts(own), weights.tolist(), strict=True)
    return [
        Prediction(document, verdict, [next(results) for _ in document.sentences])
        for document, verdict in zip(documents, _verdicts(pooled), strict=True)
    ]


def _add_trees(trees: TreeDistribution, verdicts: Tensor, batch: Sequence[SentenceInText]) -> None:
    """Give each passage its best tree, and any close rival."""
    for passage, tree in zip(batch, decode(trees, verdicts.argmax(-1), batch), strict=True):
        passage.tree = tree
    others = verdicts.scatter(1, verdicts.argmax(-1, keepdim=True), -math.inf).max(-1)
    if close := (others.values >= math.log(_CLOSE)).nonzero().flatten().tolist():
        doubted = [batch[row] for row in close]
        theirs = TreeDistribution(trees.potentials.select(close))
        rivals = decode(theirs, others.indices[close], doubted)
        for passage, tree in zip(doubted, rivals, strict=True):
            passage.rival = tree


def _add_opinions(reading: Reading, batch: Sequence[SentenceInText], least_odds: float) -> None:
    """Without either head, the tree alone gives the opinions when they are asked for."""
    targets, strengths = reading.targets, reading.strengths
    if targets is None and strengths is None:
        return
    odds = None if targets is None else targets.cpu().numpy()
    sizes = [None] * len(batch) if strengths is None else strengths.tolist()
    for row, passage in enumerate(batch):
        find: FindTargets = targets_by_rule
        if odds is not None:
            find = partial(targets_by_head, odds[row], least=least_odds)
        if passage.tree:
            passage.opinions = read_opinions(passage.tree, find, sizes[row])


def _verdicts(log_probabilities: Tensor) -> list[Verdict]:
    best = log_probabilities.argmax(-1).tolist()
    rows = log_probabilities.cpu().double().softmax(-1).tolist()
    return [
        Verdict(CLASSES[at], dict(zip(CLASSES, row, strict=True)))
        for at, row in zip(best, rows, strict=True)
    ]


def _edited(
    potentials: Potentials, batch: Sequence[SentenceInText], *, with_trees: bool
) -> TreeDistribution:
    changes = [passage.changes for passage in batch]

    def distribution() -> TreeDistribution:
        trees = TreeDistribution(with_changes(potentials, changes) if any(changes) else potentials)
        return trees.for_marginals() if with_trees else trees

    trees = distribution()
    stuck = trees.root_scores.amax(-1).isinf().nonzero().flatten().tolist() if any(changes) else []
    for row in stuck:
        _overrule(potentials.select([row]), batch[row])
    return distribution() if stuck else trees


def _overrule(sentence: Potentials, passage: SentenceInText) -> None:
    def log_partition(kept: list[Change]) -> float:
        return float(TreeDistribution(with_changes(sentence, [kept])).log_partition)

    for change in fewest_overruled(passage.changes, log_partition):
        passage.changes.remove(change)
        if isinstance(change, str):
            what = f"Switching off the {change} rules"
        else:
            label = change.role if isinstance(change, Match) else change.labels[0]
            what = (
                f"The {'entry' if isinstance(change, Match) else 'pin'} that makes "
                f"“{passage.slice(change.start, change.end)}” {sentence.grammar.labels[label].name}"
            )
        passage.warnings.append(f"{what} was overruled, because the grammar has no tree with it.")
