"""The suites for a tagger: the figures of the other suites that need no tree."""

from collections.abc import Callable
from typing import Any

from semtree.core.grammar import CLASSES
from semtree.corpora.reading import Corpora, sst_class
from semtree.evaluation.everyday_suites import free_text, scored_opinions
from semtree.evaluation.metrics import percent
from semtree.evaluation.suites import Figures, domains, two_way
from semtree.evaluation.voices import Voice, word_figures
from semtree.models.tagger import Tagger


def sst(tagger: Tagger, corpora: Corpora, split: str) -> Figures:
    labelled = [(tree.words, sst_class(tree.spans[tree.root])) for tree in corpora.sst(split)]
    polar = [(words, CLASSES[label]) for words, label in labelled if label != 1]
    found = tagger.predict_many(words for words, _ in polar)
    return two_way("sst2", found, [label for _, label in polar])


def composition(tagger: Tagger, corpora: Corpora, _split: str) -> Figures:
    return {"composition_accuracy": _accuracy(tagger, corpora.rows("eval/composition"))}


def everyday(tagger: Tagger, corpora: Corpora, _split: str) -> Figures:
    return {"everyday_verdicts": _accuracy(tagger, corpora.rows("eval/everyday"))}


def opinions(tagger: Tagger, corpora: Corpora, split: str) -> Figures:
    """Each run of tagged words is a voice."""
    rows = scored_opinions(corpora, split)
    found = tagger.predict_many(row["text"] for row in rows)
    return word_figures(rows, [[Voice(*span) for span in tagging.spans] for tagging in found])


def _accuracy(tagger: Tagger, rows: list[dict[str, Any]]) -> float:
    found = tagger.predict_many(row["text"] for row in rows)
    return percent(verdict.label == row["label"] for verdict, row in zip(found, rows, strict=True))


SUITES: dict[str, Callable[[Any, Corpora, str], Figures]] = {
    suite.__name__: suite for suite in (sst, composition, domains, opinions, everyday, free_text)
}
