"""Examples from a teacher's trees on unlabelled text: its verdicts, labels, spans and targets."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import torch

from semtree.chart import TreeDistribution
from semtree.core.grammar import Grammar
from semtree.models.semantic.edits import Pin
from semtree.nn.batching import by_length
from semtree.nn.devices import choose_device
from semtree.nn.inference import inference
from semtree.nn.network import Network, load_network
from semtree.store import locate
from semtree.training.data.examples import Example, OpinionTarget, Sentence
from semtree.training.data.unlabelled import Forms, Teacher, ask_teacher
from semtree.util.errors import SemtreeError

_POSSIBLE = 0.15  # the marginal from which a word may have a label
_LIKELY = 0.6  # and from which a span is a constituent


def taught_examples(
    teacher: Teacher, sentences: Sequence[Forms], grammar: Grammar
) -> list[Example]:
    network = cache(lambda: _loaded(teacher, grammar))
    return ask_teacher(teacher, sentences, lambda chunk: _labelled(network(), chunk), _example)


def _loaded(teacher: Teacher, grammar: Grammar) -> Network:
    network = load_network(locate(teacher.model), teacher.base)[1]
    if not set(network.grammar.labels) <= set(grammar.labels):
        raise SemtreeError(f"the teacher {teacher.model} has labels that {grammar.name} lacks")
    network.to(choose_device(teacher.device)).encoder.use_int8(training=True)  # also without VNNI
    return network


def _labelled(network: Network, sentences: Sequence[Forms]) -> list[dict[str, Any]]:
    grammar, found = network.grammar, {}
    telling = torch.tensor([x in grammar.parts or x in grammar.roots for x in grammar.symbols])
    telling[grammar.index[grammar.neutral]] = False
    for rows in by_length(list(map(len, sentences))):
        with inference(network):
            reading = network([sentences[row] for row in rows])
            trees = TreeDistribution(reading.potentials).for_marginals()
            verdicts = network.pooling.sentences(trees.class_scores)
            nodes = trees.node_marginals(trees.rooted_in(verdicts.argmax(-1))).cpu()
        for at, row in enumerate(rows):
            words = len(sentences[row])
            leaves = nodes[at].diagonal().T[:words]
            voiced = (leaves[:, telling].sum(-1) > _LIKELY).nonzero().flatten().tolist()
            aimed = None if reading.targets is None else reading.targets[at, :, :words] > 0
            found[row] = {
                "verdict": verdicts[at].exp().tolist(),
                "labels": [
                    [grammar.symbols[label] for label in leaf.nonzero().flatten().tolist()]
                    for leaf in leaves >= _POSSIBLE
                ],
                "spans": (nodes[at].sum(-1) > _LIKELY).nonzero().tolist(),
                "targets": [
                    (word, aimed[word].nonzero().flatten().tolist())
                    for word in voiced
                    if aimed is not None
                ],
            }
    return [found[row] for row in range(len(sentences))]


def _example(forms: Forms, labelled: dict[str, Any]) -> Example:
    shares = tuple(labelled["verdict"])
    sentence = Sentence(
        forms,
        brackets=frozenset((first, last + 1) for first, last in labelled["spans"]),
        pins=tuple(Pin(at, at + 1, tuple(own)) for at, own in enumerate(labelled["labels"])),
        targets=tuple(OpinionTarget((at,), tuple(own)) for at, own in labelled["targets"]),
        annotated=True,
    )
    return Example((sentence,), shares.index(max(shares)), shares=shares)
