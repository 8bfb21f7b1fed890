"""Turn corrections into training examples, and set aside those that no tree can satisfy."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import torch

from semtree.chart import TreeDistribution
from semtree.chart.logspace import IMPOSSIBLE
from semtree.core.corrections import Correction
from semtree.core.grammar.definition import CLASSES, Grammar
from semtree.models.semantic.decoding import SentenceInText
from semtree.models.semantic.edits import Pin, with_changes
from semtree.models.semantic.model import Model
from semtree.nn.heads.constraints import Constraints
from semtree.nn.network import Network
from semtree.nn.runtime.batching import by_length
from semtree.text import segment
from semtree.training.data.examples import Example, Sentence
from semtree.util.errors import SemtreeError
from semtree.util.quoting import shortened

MOST_WORDS = 1_000  # the charts of a longer text would fill memory
_NO_TREE = "no tree of the {} grammar agrees with all of it"


class Lesson(NamedTuple):
    """A correction, with the training example that stands for it."""

    correction: Correction
    example: Example


class Lessons(NamedTuple):
    usable: list[Lesson]
    skipped: list[str]  # for each other correction, its place and why


def check_correction(model: Model, correction: Correction) -> None:
    """Raise the reason why the model could not be taught this. It costs one reading of the text."""
    if not all(_satisfiable(model.network, [_example(correction, model.grammar)])):
        raise SemtreeError(_NO_TREE.format(model.grammar.name))


def prepare_lessons(network: Network, corrections: Sequence[Correction]) -> Lessons:
    """Of several corrections of one text, the last counts.

    Where a pin gives a word a role that the word lists deny it, the network's grammar gains that
    word, as one whose role depends on the context.
    """
    latest = {correction.text: at for at, correction in enumerate(corrections)}
    placed: dict[int, Example] = {}
    faults: dict[int, str] = {}
    for at, correction in enumerate(corrections):
        try:
            if correction != corrections[latest[correction.text]]:
                raise SemtreeError("a later correction of the same text replaces it")
            if at == latest[correction.text]:
                placed[at] = _example(correction, network.grammar)
        except SemtreeError as error:
            faults[at] = str(error)
    satisfiable = _satisfiable(network, list(placed.values()))
    for at, has_tree in zip(list(placed), satisfiable, strict=True):
        if not has_tree:
            faults[at] = _NO_TREE.format(network.grammar.name)
            del placed[at]
    _allow_pinned_roles(network, list(placed.values()))
    places = {at: corrections[at].source or f"correction {at + 1}" for at in sorted(faults)}
    usable = [Lesson(corrections[at], example) for at, example in placed.items()]
    return Lessons(usable, [f"{place}: {faults[at]}" for at, place in places.items()])


def _example(correction: Correction, grammar: Grammar) -> Example:
    passages = [
        SentenceInText(correction.text, words) for words in segment(correction.text).sentences
    ]
    if sum(len(passage.words) for passage in passages) > MOST_WORDS:
        raise SemtreeError(f"the text has over {MOST_WORDS:,} words")
    wanted: list[tuple[int, int, tuple[str, ...]]] = [(*span, ()) for span in correction.brackets]
    for pin in correction.pins:
        if pin.label not in grammar.labels:
            raise SemtreeError(f"the {grammar.name} grammar has no label {pin.label}")
        wanted.append((pin.start, pin.end, grammar.family(pin.label)))
    pins: list[list[Pin]] = [[] for _ in passages]
    for start, end, labels in wanted:
        spans = [(at, span) for at, p in enumerate(passages) if (span := p.span(start, end))]
        if not spans:
            words = shortened(correction.text[start:end], 50)
            raise SemtreeError(f"“{words}” is not whole words of one sentence")
        pins[spans[0][0]].append(Pin(*spans[0][1], labels))
    sentences = tuple(
        Sentence(tuple(passage.forms), pins=tuple(own), annotated=bool(own))
        for passage, own in zip(passages, pins, strict=True)
    )
    return Example(sentences, CLASSES.index(correction.verdict) if correction.verdict else None)


def _allow_pinned_roles(network: Network, examples: Sequence[Example]) -> None:
    """List the words that the pins need in the network's grammar. Its labels stay the same."""
    grammar = network.grammar
    labels = dict(grammar.labels)
    if network.settings.closed_classes:
        for form, role in dict.fromkeys(_denied_roles(grammar, examples)):
            labels[role] = replace(labels[role], in_context=(*labels[role].in_context, form))
    network.grammar = grammar if labels == grammar.labels else replace(grammar, labels=labels)
    network.constraints = Constraints(network.grammar)


def _denied_roles(grammar: Grammar, examples: Sequence[Example]) -> Iterator[tuple[str, str]]:
    constraints = Constraints(grammar)
    for sentence in (s for example in examples for s in example.sentences if s.pins):
        allowed = constraints.roles([sentence.forms])[0]
        for start, end, labels in sentence.pins:
            form = sentence.forms[start]
            if end == start + 1 and labels and labels[0] in grammar.roles:
                can_be_listed = [form] == form.lower().split()
                if can_be_listed and allowed[start, grammar.role_index[labels[0]]] == IMPOSSIBLE:
                    yield form, labels[0]


@torch.no_grad()
def _satisfiable(network: Network, examples: Sequence[Example]) -> Iterator[bool]:
    sentences = [sentence for example in examples for sentence in example.sentences]
    possible = torch.empty(len(sentences), len(CLASSES), dtype=torch.bool)
    for rows in by_length([len(sentence.forms) for sentence in sentences]):
        potentials = network([sentences[row].forms for row in rows]).potentials
        trees = TreeDistribution(with_changes(potentials, [sentences[row].pins for row in rows]))
        possible[rows] = (trees.class_scores > IMPOSSIBLE).cpu()
    parts = possible.split([len(example.sentences) for example in examples]) if examples else ()
    for example, own in zip(examples, parts, strict=True):
        has_trees = bool(own.any(1).all())
        yield has_trees and (example.label is None or bool(own[:, example.label].any()))
