"""The papers' benchmarks, each with its own training, development and test parts."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from semtree.core.parse import Parse
from semtree.corpora.reading import AMAZON_DOMAINS, MR_FOLDS, Corpora, LabelledParse
from semtree.models.syntax.parser import shared_parser
from semtree.training.data.examples import Example, Sentence, moved_inside, sentences_of
from semtree.training.data.treebank import given_forms, polar_phrases, sst_examples


class Splits(NamedTuple):
    train: list[Example]
    dev: list[Example]
    tests: dict[str, list[Example]]  # one named "test", or each of the other Amazon domains
    parses: dict[str, list[Parse]]  # of "dev" and "test", if they have any


@lru_cache(maxsize=1)
def load(name: str, corpora: Corpora) -> Splits:
    kind, _, part = name.partition("-")
    if kind == "amazon":
        reviews = {domain: _reviews(corpora, domain) for domain in AMAZON_DOMAINS}
        own = reviews.pop(part)
        return Splits(own[len(own) // 5 :], own[: len(own) // 5], reviews, {})
    if kind == "mr":
        train, dev, test = mr_split(corpora, int(part))
    else:
        train, dev, test = (corpora.labelled_parses(f"sst2_{s}") for s in ("train", "dev", "test"))
    return Splits(
        list(_polar_phrases(corpora) if name == "sst2-p" else map(_example, train)),
        list(map(_example, dev)),
        {"test": list(map(_example, test))},
        {"dev": [row.parse for row in dev], "test": [row.parse for row in test]},
    )


def mr_split(corpora: Corpora, fold: int) -> tuple[list[LabelledParse], ...]:
    """MR has no development part, so every other row of the next fold is one."""
    test, following, *others = (_mr_fold(corpora, (fold + at) % MR_FOLDS) for at in range(MR_FOLDS))
    return [*following[1::2], *(row for rows in others for row in rows)], following[::2], test


@lru_cache(maxsize=MR_FOLDS)
def _mr_fold(corpora: Corpora, fold: int) -> list[LabelledParse]:
    return corpora.labelled_parses(f"mr_fold{fold}")


def with_skeletons(examples: Sequence[Example], device: str) -> list[Example]:
    """Give sentences that have no parse one from our own parser."""
    bare = [s.forms for example in examples for s in example.sentences if not s.brackets]
    parses = shared_parser(device).parse_forms(bare) if bare else []
    found = {forms: parse.binarised for forms, parse in zip(bare, parses, strict=True)}
    return [
        replace(
            e,
            sentences=tuple(replace(s, brackets=s.brackets or found[s.forms]) for s in e.sentences),
        )
        for e in examples
    ]


def _example(row: LabelledParse) -> Example:
    return Example((Sentence(given_forms(row.parse), row.parse.binarised),), row.label)


def _polar_phrases(corpora: Corpora) -> Iterator[Example]:
    """A phrase's skeleton is the part of its sentence's that lies inside it, if that has one."""
    for *_, example in sst_examples(corpora, "train", binarise=True, polar=False):
        (whole,) = example.sentences
        for span, words, label in polar_phrases(whole):
            inside = set(moved_inside(whole.brackets, *span).values())
            brackets = frozenset(inside | {(0, len(words))} if whole.brackets else ())
            yield Example((Sentence(words, brackets),), label)


@lru_cache(maxsize=len(AMAZON_DOMAINS))
def _reviews(corpora: Corpora, domain: str) -> list[Example]:
    """Drop repeats, then shuffle, in the same way for every seed."""
    examples = [
        Example(sentences, label)
        for text, label in corpora.reviews(domain).items()
        if (sentences := sentences_of(text))
    ]
    random.Random(domain).shuffle(examples)
    return examples
