"""SST and MR as tagged trees, and the lexicon of the sentiment regulariser."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple

from semtree.core.parse import Parse
from semtree.corpora.reading import Corpora, LabelledParse
from semtree.models.syntax.parser import shared_parser
from semtree.models.syntax.trees import TaggedTree
from semtree.training.data.datasets import mr_split
from semtree.training.data.treebank import given_forms

UNLABELLED = -100  # the label that PyTorch's cross-entropy ignores
_TWO_WAY = (0, 0, UNLABELLED, 1, 1)


class LabelledTree(NamedTuple):
    tree: TaggedTree
    labels: tuple[int, ...]  # of each node; the root's is the last


class Phrase(NamedTuple):
    forms: tuple[str, ...]
    label: int


class Splits(NamedTuple):
    classes: Literal[2, 5]
    train: list[LabelledTree]
    dev: list[LabelledTree]
    test: list[LabelledTree]


def load(name: str, corpora: Corpora, device: str) -> Splits:
    kind, _, part = name.partition("-")
    if kind == "mr":
        parts = [_mr_trees(rows, corpora, device) for rows in mr_split(corpora, int(part))]
        return Splits(2, *parts)

    def relabelled(split: str) -> Iterator[LabelledTree]:
        for tree, labels in _sst(corpora, split, device):
            *below, root = labels if kind == "sst5" else (_TWO_WAY[label] for label in labels)
            if root != UNLABELLED:
                phrases = below if part == "p" else [UNLABELLED] * len(below)
                yield LabelledTree(tree, (*phrases, root))

    parts = [list(relabelled(split)) for split in ("train", "dev", "test")]
    return Splits(5 if kind == "sst5" else 2, *parts)


def _parsed(trees: Sequence[Parse], device: str) -> list[Parse]:
    return shared_parser(device).parse_forms(list(map(given_forms, trees)))


@lru_cache(maxsize=3)
def _sst(corpora: Corpora, split: str, device: str) -> list[LabelledTree]:
    """SST keeps its own trees, and our parser tags them."""
    trees, found = corpora.sst(split), []
    for tree, parse in zip(trees, _parsed(trees, device), strict=True):
        tagged = TaggedTree.tagged(parse.words, tree.binarised, parse)
        labels = (int(tree.spans.get(span, UNLABELLED)) for span in tagged.spans)
        found.append(LabelledTree(tagged, tuple(labels)))
    return found


@lru_cache(maxsize=1)
def _mr(corpora: Corpora, device: str) -> dict[tuple[str, ...], TaggedTree]:
    given = corpora.mr_parses()
    pairs = zip(given, _parsed(given, device), strict=True)
    return {theirs.words: TaggedTree.of(ours.words, ours) for theirs, ours in pairs}


def _mr_trees(rows: Iterable[LabelledParse], corpora: Corpora, device: str) -> list[LabelledTree]:
    trees = ((_mr(corpora, device)[parse.words], label // 2) for label, parse in rows)
    return [LabelledTree(t, (*[UNLABELLED] * (len(t.spans) - 1), label)) for t, label in trees]


def inner_phrases(examples: Iterable[LabelledTree]) -> list[Phrase]:
    """Return each distinct labelled word and phrase below a root."""
    found = {
        Phrase(tree.forms[start:end], label): None
        for tree, labels in examples
        for (start, end), label in zip(tree.spans[:-1], labels, strict=False)
        if label != UNLABELLED
    }
    return list(found)


def strengths(corpora: Corpora, *, with_sst: bool) -> dict[str, int]:
    """Number polar words from strongly negative (0) to strongly positive (3).

    They are MPQA's and those of SST's training trees, without the ones on which these conflict.
    """
    votes: defaultdict[str, list[int]] = defaultdict(list)
    for clue in corpora.mpqa():
        strong = clue.get("type") == "strongsubj"
        if (polarity := clue.get("priorpolarity")) in ("negative", "positive"):
            votes[clue["word1"]].append(2 + strong if polarity == "positive" else 1 - strong)
    if with_sst:
        leaves = {
            (word.lower(), int(tree.spans[at, at + 1])): None
            for tree in corpora.sst("train")
            for at, word in enumerate(tree.words)
        }
        for word, label in leaves:
            if label != 2:
                votes[word].append(label - (label > 2))
    return {word: cast[-1] for word, cast in votes.items() if len({v > 1 for v in cast}) == 1}
