"""What a model gains from corrections, on sentences of the corrected kind and on all others.

A simulated user reads reviews of a domain that has no training marks, in random order, and helps
wherever the model's opinions disagree with the marks. The reviews left unread are measured. A
sentence is of the corrected kind if it raises an issue, such as "slow fitting", that the user
corrected in another.
"""

import copy
import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from semtree import store
from semtree.core.corrections import Correction
from semtree.core.parse import Span
from semtree.core.results.explanation import Explanation
from semtree.core.results.whatif import PinLabel
from semtree.corpora.marks import Mark, feedback_marks
from semtree.corpora.reading import Corpora
from semtree.evaluation.metrics import percent
from semtree.evaluation.opinions import opinion_f1, says
from semtree.lexicon import Lexicon
from semtree.models.classifier import Entries
from semtree.models.semantic.model import Model
from semtree.study.teaching_results import CORRECTIONS, ENTRIES, LABELS, Results, Run
from semtree.text import segment
from semtree.training.teaching.checking import Baseline
from semtree.training.teaching.corrections import Duration, outcomes, teach_network
from semtree.training.teaching.lessons import prepare_lessons
from semtree.util.errors import SemtreeError


class Reading(NamedTuple):
    """A sentence's marks, and a model's explanation of it."""

    marks: list[Mark]
    explanation: Explanation

    @property
    def missed(self) -> list[Mark]:
        opinions = self.explanation.opinions
        return [mark for mark in self.marks if not any(says(own, mark) for own in opinions)]

    @property
    def stray(self) -> set[Span]:
        opinions = self.explanation.opinions
        return {(o.start, o.end) for o in opinions if not any(says(o, m) for m in self.marks)}


class Bench:
    """One domain's reviews, sentence by sentence, as the untaught model reads them."""

    def __init__(self, model: str, corpora: Corpora, domain: str, most: int | None = None) -> None:
        self.domain, self.fingerprint = domain, store.fingerprint(store.locate(model))
        self.start = Model.load(model, "cpu", int8=False)
        self._baseline = Baseline(self.start)
        composed = corpora.records("eval/composition", "text", "label", "phenomenon")
        self._negations = [row for row in composed if "negation" in row["phenomenon"]]
        rows = corpora.records(f"feedback/{domain}_dev", "text", "marks")[:most]
        reviews = [list(_sentences(row)) for row in rows]
        found = iter(self.start.explain_many([text for own in reviews for text, _ in own]))
        self._reviews = [[Reading(marks, next(found)) for _, marks in own] for own in reviews]

    def runs(self, count: int, seed: int) -> Iterator[Run]:
        """Help with `count` sentences in each of the three ways. The seed draws them too."""
        unread = random.Random(seed).sample(self._reviews, len(self._reviews))
        wrong: list[tuple[Reading, Correction]] = []
        while unread and len(wrong) < count:
            wrong += [(r, found) for r in unread.pop() if (found := simulated_correction(r))]
        if not unread:
            raise SemtreeError(f"the model misreads too few sentences for {count} corrections")
        corrections = [correction for _, correction in wrong[:count]]
        issues = {mark.issue for reading, _ in wrong[:count] for mark in reading.missed}
        corrected = {correction.text for correction in corrections}
        before = [r for review in unread for r in review if r.explanation.text not in corrected]

        def run(help: str, model: Model, own: dict[str, float], entries: Entries = None) -> Run:
            found = model.explain_many([r.explanation.text for r in before], entries)
            after = [Reading(old.marks, new) for old, new in zip(before, found, strict=True)]
            negation = {"negation": self.negation_accuracy(model, entries)}
            return Run(help=help, seed=seed, figures=own | _gains(before, after, issues) | negation)

        yield run(CORRECTIONS, *self._taught(corrections, seed))
        verdicts = [Correction(c.text, verdict=c.verdict) for c in corrections if c.verdict]
        yield run(LABELS, *self._taught(verdicts, seed))
        yield run(ENTRIES, self.start, {}, _entries(corrections))

    def negation_accuracy(self, model: Model, entries: Entries = None) -> float:
        """Score the composition set's negations, of which teaching knows nothing."""
        found = model.predict_many([row["text"] for row in self._negations], entries)
        pairs = zip(found, self._negations, strict=True)
        return percent(verdict.label == row["label"] for verdict, row in pairs)

    def _taught(self, given: Sequence[Correction], seed: int) -> tuple[Model, dict[str, float]]:
        began, network = time.process_time(), copy.deepcopy(self.start.network)
        lessons = prepare_lessons(network, given).usable
        with tempfile.TemporaryDirectory() as folder:
            teach_network(network, lessons, Path(folder), Duration(seed=seed))
        model = Model("taught", network)
        return model, {
            "as_corrected": percent(outcomes(model, lessons)),
            "refused": bool(self._baseline.broken_negations(model)),
            "seconds": time.process_time() - began,
        }


def measure(bench: Bench, count: int, seeds: Sequence[int], show: Callable[[Run], None]) -> Results:
    runs = []
    for seed in seeds:
        for run in bench.runs(count, seed):
            show(run)
            runs.append(run)
    return Results(
        model=bench.start.name,
        fingerprint=bench.fingerprint,
        domain=bench.domain,
        count=count,
        negation=bench.negation_accuracy(bench.start),
        runs=runs,
    )


def simulated_correction(reading: Reading) -> Correction | None:
    """Pin each missed mark with its polarity, and each stray opinion as neutral.

    The verdict is given too, unless the marks disagree on it.
    """
    explanation, marked = reading.explanation, [mark.span for mark in reading.marks]
    plain = explanation.grammar.plain
    pins = {_whole_words(explanation, mark.span): plain[mark.polarity] for mark in reading.missed}
    for span in sorted(reading.stray):
        if not any(_overlap(span, other) for other in (*marked, *pins)):
            pins[span] = plain["neutral"]
    if not pins:
        return None
    labels = {mark.polarity for mark in reading.marks} or {"neutral"}
    own = tuple(PinLabel(*span, label) for span, label in sorted(pins.items()))
    return Correction(explanation.text, own, verdict=labels.pop() if len(labels) == 1 else None)


def _gains(
    before: list[Reading], after: list[Reading], issues: set[str | None]
) -> dict[str, float]:
    figures: dict[str, float] = {}
    for name, same_kind in (("same", True), ("other", False)):
        pairs = [
            (old, new)
            for old, new in zip(before, after, strict=True)
            if any(mark.issue in issues for mark in old.marks) == same_kind
        ]
        was, now = (opinion_f1([pair[side] for pair in pairs]) for side in (0, 1))
        changed = percent(old.explanation.label != new.explanation.label for old, new in pairs)
        own = {"sentences": len(pairs), "before": was, "gain": now - was, "changed": changed}
        figures |= {f"{name}_{figure}": value for figure, value in own.items()}
    return figures


def _sentences(row: dict[str, Any]) -> Iterator[tuple[str, list[Mark]]]:
    """Yield each sentence with its marks, but no sentence that a mark runs out of."""
    marks = feedback_marks(row)
    for words in segment(row["text"]).sentences:
        start, end = words[0].start, words[-1].end
        inside = [m for m in marks if m.kind != "aside" and _overlap(m.span, (start, end))]
        if all(start <= mark.span[0] and mark.span[1] <= end for mark in inside):
            moved = [m._replace(span=(m.span[0] - start, m.span[1] - start)) for m in inside]
            yield row["text"][start:end], moved


def _entries(corrections: Sequence[Correction]) -> Lexicon:
    """Enter the pinned words, as far as a lexicon takes them. Their first role stays."""
    entries: dict[str, str] = {}
    for correction in corrections:
        for pin in correction.pins:
            more = {correction.text[pin.start : pin.end].lower(): pin.label} | entries
            try:
                Lexicon(more).compiled()
            except SemtreeError:
                continue
            entries = more
    return Lexicon(entries)


def _whole_words(explanation: Explanation, span: Span) -> Span:
    leaves = (leaf for sentence in explanation.sentences for leaf in sentence.tree.leaves())
    inside = [leaf for leaf in leaves if _overlap((leaf.start, leaf.end), span)]
    return inside[0].start, inside[-1].end


def _overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]
