"""From sentences to verdicts and trees, in two steps: encode once, then judge under any edits."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from semtree.batching import by_length
from semtree.chart import Potentials, TreeDistribution
from semtree.classifier import Entries
from semtree.decoding import Passage, decode
from semtree.edits import Change, Match, with_changes
from semtree.errors import SemtreeError
from semtree.explanation import Explanation, SentenceExplanation, Verdict
from semtree.grammar import CLASSES, NAMES, Grammar
from semtree.lexicon import Lexicon
from semtree.nn.inference import inference
from semtree.nn.network import Network
from semtree.overruling import fewest_overruled
from semtree.text import Document
from semtree.text.language import warnings_for
from semtree.whatif import Edit


class Encoded(NamedTuple):
    """What the network says of a batch of sentences."""

    rows: list[int]  # their positions among all sentences
    potentials: Potentials
    summaries: Tensor


class Judged(NamedTuple):
    document: Document
    verdict: Verdict
    sentences: list[tuple[Passage, Verdict, float]]  # with their weights

    def explanation(self, model: str, edits: tuple[Edit, ...] = ()) -> Explanation:
        document, verdict, found = self
        warnings = [
            *warnings_for(document),
            *(w for passage, _, _ in found for w in passage.warnings),
        ]
        sentences = tuple(
            SentenceExplanation(own.label, own.probabilities, weight, passage.tree)
            for passage, own, weight in found
            if passage.tree
        )
        distinct = tuple(dict.fromkeys(warnings))
        return Explanation(
            verdict.label, verdict.probabilities, model, document.text, sentences, distinct, edits
        )


def checked_lexicon(entries: Entries, grammar: Grammar, model: str) -> Lexicon:
    lexicon = entries if isinstance(entries, Lexicon) else Lexicon(entries)
    for phrase, role in lexicon.items():
        if role not in grammar.roles:
            raise SemtreeError(f"{model} has no {NAMES[role]} role to give {phrase!r}")
    return lexicon


def encode(network: Network, documents: Sequence[Document]) -> Iterator[Encoded]:
    sentences = [[word.form for word in words] for d in documents for words in d.sentences]
    for rows in by_length(list(map(len, sentences))):
        with inference(network):
            potentials, _, summaries = network([sentences[row] for row in rows])
        yield Encoded(rows, potentials, summaries)


def judge(
    network: Network,
    documents: Sequence[Document],
    batches: Iterable[Encoded],
    lexicon: Lexicon,
    edits: Sequence[Edit] = (),
    *,
    with_trees: bool,
) -> list[Judged]:
    passages = [Passage(d.text, words) for d in documents for words in d.sentences]
    if not passages:
        return []
    for passage in passages:
        if lexicon:
            passage.changes += lexicon.matcher.find(passage.forms)
        passage.changes += passage.placed(edits)
    pooling = network.pooling
    with inference(network):
        own = pooling.by_summary.new_empty(len(passages), len(CLASSES))
        summaries = own.new_empty(len(passages), len(pooling.by_summary))
        for rows, potentials, summary in batches:
            batch = [passages[row] for row in rows]
            trees = _edited(potentials, batch, with_trees=with_trees)
            own[rows], summaries[rows] = pooling.sentences(trees.class_scores), summary
            if with_trees:
                found = decode(trees, own[rows].argmax(-1), batch)
                for passage, tree in zip(batch, found, strict=True):
                    passage.tree = tree
        sizes = torch.tensor([len(d.sentences) for d in documents], device=own.device)
        pooled, weights = pooling(own, summaries, sizes)
    results = zip(passages, _verdicts(own), weights.tolist(), strict=True)
    return [
        Judged(document, verdict, [next(results) for _ in document.sentences])
        for document, verdict in zip(documents, _verdicts(pooled), strict=True)
    ]


def _verdicts(log_probabilities: Tensor) -> list[Verdict]:
    best = log_probabilities.argmax(-1).tolist()
    rows = log_probabilities.double().softmax(-1).tolist()
    return [
        Verdict(CLASSES[at], dict(zip(CLASSES, row, strict=True)))
        for at, row in zip(best, rows, strict=True)
    ]


def _edited(
    potentials: Potentials, batch: Sequence[Passage], *, with_trees: bool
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


def _overrule(sentence: Potentials, passage: Passage) -> None:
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
                f"“{passage.slice(change.start, change.end)}” {NAMES[label]}"
            )
        passage.warnings.append(f"{what} was overruled, because the grammar has no tree with it.")
