"""Does a model learn more from corrected trees than from verdict labels or lexicon entries?

A simulated user reads sentences of a domain that no model was trained on, in random order, and
gives one of the three kinds of help, as the corpus's marked opinions dictate.
"""

import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from semtree import store
from semtree.core.corrections import Correction
from semtree.core.explanation import Explanation
from semtree.core.parse import Span
from semtree.core.whatif import PinLabel
from semtree.corpora.reading import Corpora, sst_class
from semtree.evaluation import suites
from semtree.evaluation.metrics import leaning, percent
from semtree.evaluation.voices import disagreements, is_explicit, polar_marks, voice_figures
from semtree.lexicon import Lexicon
from semtree.models.semantic.model import Model
from semtree.nn.network import load_network
from semtree.study.teaching_results import CORRECTIONS, ENTRIES, LABELS, Curves, Point
from semtree.training.teaching.corrections import Pace, outcomes, teach_network
from semtree.training.teaching.lessons import prepare_lessons
from semtree.util.errors import SemtreeError

Row = dict[str, Any]

DOMAIN = "oats_coursera"
_HELD_BACK = 600  # the training part's last rows, on which settings are chosen
_READ_AT_ONCE = 100


class Bench:
    """The sentences to learn from and to measure on, and a model's figures after some help."""

    def __init__(
        self, model: str, corpora: Corpora, *, held_back: bool = False, most: int | None = None
    ) -> None:
        """With `held_back`, measure on a slice of the training part. `most` cuts each test set."""
        self.folder, self._corpora = store.locate(model), corpora
        self.start = Model.load(model, "cpu", int8=False)
        training = self._rows("train")
        self._training = training[:-_HELD_BACK] if len(training) > 2 * _HELD_BACK else training
        self.measured = (training[-_HELD_BACK:] if held_back else self._rows("dev"))[:most]
        texts = {row["text"] for row in self.measured}
        self._training = [row for row in self._training if row["text"] not in texts]
        sst = corpora.sst("dev" if held_back else "test")
        polar = [t for t in sst if sst_class(t.spans[t.root]) != 1]
        self._sst = polar[:most]

    def _rows(self, part: str) -> list[Row]:
        rows = self._corpora.records(f"opinions/{DOMAIN}_{part}", "text", "opinions")
        return [row for row in rows if is_explicit(row)]

    def _read(self, seed: int) -> Iterator[tuple[Row, Explanation]]:
        rows = random.Random(seed).sample(self._training, len(self._training))
        for at in range(0, len(rows), _READ_AT_ONCE):
            some = rows[at : at + _READ_AT_ONCE]
            yield from zip(some, self.start.explain_many([r["text"] for r in some]), strict=True)

    def corrections(self, count: int, seed: int) -> list[Correction]:
        """Correct the first trees that disagree with their marks."""
        found = (_correction(row, explanation) for row, explanation in self._read(seed))
        return list(islice(filter(None, found), count))

    def labels(self, count: int, seed: int) -> list[Correction]:
        """Give only the verdict of the same kind of sentence, where its marks agree on one."""
        wrong = (row for row, explanation in self._read(seed) if _correction(row, explanation))
        found = (Correction(row["text"], verdict=_verdict(row)) for row in wrong if _verdict(row))
        return list(islice(found, count))

    def entries(self, count: int, seed: int) -> Lexicon:
        """Enter the words that the corrections pin. The first role given to them stays."""
        entries: dict[str, str] = {}
        for row, explanation in self._read(seed):
            correction = _correction(row, explanation)
            for pin in correction.pins if correction else ():
                words = row["text"][pin.start : pin.end].lower()
                if words not in entries and _can_be_entered(entries | {words: pin.label}):
                    entries[words] = pin.label
                if len(entries) == count:
                    return Lexicon(entries)
        return Lexicon(entries)

    def taught(
        self, corrections: Sequence[Correction], pace: Pace
    ) -> tuple[Model, dict[str, float]]:
        began = time.process_time()
        _, network = load_network(self.folder, None)
        lessons, skipped = prepare_lessons(network, corrections)
        with tempfile.TemporaryDirectory() as folder:
            teach_network(network, lessons, Path(folder), pace)
        seconds, model = time.process_time() - began, Model("taught", network)
        held = percent(outcomes(model, lessons))
        return model, {"as_corrected": held, "skipped": len(skipped), "seconds": seconds}

    def voices(self, model: Model, lexicon: Lexicon | None = None) -> dict[str, float]:
        found = model.explain_many([row["text"] for row in self.measured], lexicon)
        figures = voice_figures(self.measured, found)
        return {name: figures[name] for name in ("voice_f1", "voice_precision", "voice_recall")}

    def retained(self, model: Model) -> dict[str, float]:
        """Return SST-2's accuracy, and the mean use of the four kinds of rule."""
        verdicts = model.predict_many([tree.words for tree in self._sst])
        wanted = (sst_class(tree.spans[tree.root]) == 2 for tree in self._sst)
        pairs = zip(verdicts, wanted, strict=True)
        figures = suites.composition(model, self._corpora, "dev")
        uses = [value for name, value in figures.items() if name.startswith("rule_use")]
        return {
            "sst2_accuracy": percent((leaning(v) == "positive") == is_up for v, is_up in pairs),
            "rule_use": sum(uses) / len(uses),
        }


def measure(
    bench: Bench, sizes: Sequence[int], seeds: Sequence[int], show: Callable[[Point], None]
) -> Curves:
    """Teach once for each kind of help, size and seed. A seed draws the sentences too."""
    points = []
    for seed in seeds:
        given = {CORRECTIONS: bench.corrections, LABELS: bench.labels}
        for kind, draw in given.items():
            material = draw(max(sizes), seed)
            for size in sizes:
                model, figures = bench.taught(material[:size], Pace(seed=seed))
                figures |= bench.voices(model)
                figures |= bench.retained(model) if kind == CORRECTIONS else {}
                points.append(Point(help=kind, size=size, seed=seed, figures=figures))
                show(points[-1])
        for size in sizes:
            figures = bench.voices(bench.start, bench.entries(size, seed))
            points.append(Point(help=ENTRIES, size=size, seed=seed, figures=figures))
            show(points[-1])
    return Curves(
        model=bench.start.name,
        fingerprint=store.fingerprint(bench.folder),
        sentences=len(bench.measured),
        untaught=bench.voices(bench.start) | bench.retained(bench.start),
        points=points,
    )


def _verdict(row: Row) -> str | None:
    labels = {mark["label"] for mark in polar_marks(row)}
    return None if len(labels) > 1 else next(iter(labels), "neutral")


def _correction(row: Row, explanation: Explanation) -> Correction | None:
    """Pin each missed opinion with its polarity, and each stray polar word as neutral.

    A sentence with no polar mark is passed over, since the marks leave some opinions out.
    """
    wrong, missed = disagreements(row, explanation)
    if not polar_marks(row) or not (wrong or missed):
        return None
    plain = explanation.grammar.plain
    marked = [span for mark in polar_marks(row) if (span := _words(explanation, *mark["opinion"]))]
    pins: dict[Span, str] = {}
    for mark in missed:
        span = _words(explanation, *mark["opinion"])
        if span and not any(_overlap(span, other) for other in pins):
            pins[span] = plain[mark["label"]]
    for span in wrong:
        if not any(_overlap(span, other) for other in marked):
            pins[span] = plain["neutral"]
    if not pins:
        return None
    own = tuple(PinLabel(*span, label) for span, label in sorted(pins.items()))
    return Correction(row["text"], own, verdict=_verdict(row))


def _words(explanation: Explanation, start: int, end: int) -> Span | None:
    """Widen characters to whole words, within the first sentence that has any of them."""
    for sentence in explanation.sentences:
        inside = [x for x in sentence.tree.leaves() if _overlap((x.start, x.end), (start, end))]
        if inside:
            return inside[0].start, inside[-1].end
    return None


def _overlap(a: Span, b: Span) -> bool:
    return a[0] < b[1] and b[0] < a[1]


def _can_be_entered(entries: dict[str, str]) -> bool:
    try:
        Lexicon(entries).compiled()
    except SemtreeError:
        return False
    return True
