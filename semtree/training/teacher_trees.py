"""Examples from a teacher's trees on unlabelled text: its verdicts, labels, spans and targets."""

import json
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest
from typing import Any

import torch
from tqdm import trange

from semtree.chart import TreeDistribution
from semtree.core.grammar import Grammar
from semtree.corpora.reading import Corpora
from semtree.models.semantic.edits import Pin
from semtree.nn.batching import by_length
from semtree.nn.devices import choose_device
from semtree.nn.inference import inference
from semtree.nn.network import Network, load_network
from semtree.store import fingerprint, locate
from semtree.training.distillation import Teacher
from semtree.training.examples import Example, OpinionTarget, Sentence, sentences_of
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically

DOMAINS = (  # the files that the sentences come from
    "text/airlines",
    "text/android_apps",
    "text/clothing",
    "text/dynasent_r1",
    "text/dynasent_r2",
    "text/employers",
    "text/social_app",
    "amazon/electronics",
    "amazon/kitchen",
    "extra/imdb_counterfactual_train",
)
_CHUNK = 500  # sentences in one saved file
_POSSIBLE = 0.15  # the marginal from which a word may have a label
_LIKELY = 0.6  # and from which a span is a constituent

Forms = tuple[str, ...]


def taught_examples(
    teacher: Teacher, corpora: Corpora, grammar: Grammar, count: int
) -> list[Example]:
    """Label `count` sentences. The labels are saved as they come, so that a run resumes."""
    sentences, network = _sentences(corpora, count), None
    identity = fingerprint(locate(teacher.model))
    examples: list[Example] = []
    for start in trange(0, len(sentences), _CHUNK, desc=f"Asking {teacher.model}"):
        chunk = sentences[start : start + _CHUNK]
        path = teacher.folder / f"teacher-{zlib.crc32(repr((identity, chunk)).encode()):08x}.json"
        if not path.exists():
            network = network or _loaded(teacher, grammar)
            write_atomically(path, json.dumps(_labelled(network, chunk)).encode())
        try:
            examples += map(_example, chunk, json.loads(path.read_bytes()))
        except (ValueError, LookupError, TypeError) as error:
            raise SemtreeError(f"{path} is damaged; delete it to label again") from error
    return examples


def _sentences(corpora: Corpora, count: int) -> list[Forms]:
    """Take from each domain in turn, in a fixed and mixed order."""

    def of_domain(name: str) -> Iterator[Forms]:
        texts = {row["text"] for row in corpora.records(name, "text")}
        for text in sorted(texts, key=lambda t: (zlib.crc32(t.encode(errors="replace")), t)):
            found = sentences_of(text) if any(map(str.isalpha, text)) else ()
            yield from (sentence.forms for sentence in found if 3 <= len(sentence.forms) <= 32)

    distinct: dict[Forms, None] = {}
    for forms in filter(None, chain.from_iterable(zip_longest(*map(of_domain, DOMAINS)))):
        distinct[forms] = None
        if len(distinct) == count:
            break
    return list(distinct)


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
