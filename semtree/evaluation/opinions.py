"""Hold the opinions that users get against marked ones. docs/results.md defines the figures."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from scipy.stats import spearmanr

from semtree.core.results.explanation import Explanation
from semtree.core.results.opinions import Opinion
from semtree.corpora.marks import Characters, Mark, class_of, feedback_marks, peoples_marks
from semtree.evaluation.metrics import percent

Row = dict[str, Any]


class _Counts(NamedTuple):
    right: int
    found: int
    recalled: int
    wanted: int


def feedback_figures(rows: Sequence[Row], found: Sequence[Explanation]) -> dict[str, float]:
    """Score explanations against complete marks."""
    every, requests, matched = [], [], []
    for row, explanation in zip(rows, found, strict=True):
        marks, opinions = feedback_marks(row), _distinct(explanation.opinions)
        own = [mark for mark in marks if mark.kind != "aside"]
        every.append((own, explanation))
        asked = [opinion for opinion in opinions if opinion.kind == "request"]
        requests.append(_counts(asked, [mark for mark in own if mark.kind == "request"], says))
        matched += [(m, [o for o in explanation.opinions if says(o, m)]) for m in marks]

    def recall(wanted: Callable[[Mark], object]) -> float:
        return percent(bool(opinions) for mark, opinions in matched if wanted(mark))

    verdicts = [row["verdict"] for row in rows]
    return {
        "opinion_f1": opinion_f1(every),
        "complaint_recall": recall(lambda m: m.polarity == "negative" and m.kind != "aside"),
        "event_recall": recall(lambda m: m.kind == "event"),
        "operator_recall": recall(lambda m: m.operators and m.kind != "aside"),
        "request_f1": _scores(requests)[2],
        "wrongly_theirs": recall(lambda m: m.kind == "aside"),
        "target_accuracy": percent(
            any(o.target and _shared(o.target.start, o.target.end, m.target) > 0 for o in opinions)
            for m, opinions in matched
            if opinions and m.target
        ),
        "verdict": percent(e.label == class_of(v) for e, v in zip(found, verdicts, strict=True)),
        "strength": 100 * spearmanr([e.strength for e in found], verdicts).statistic,
    }


def opinion_f1(marked: Iterable[tuple[Sequence[Mark], Explanation]]) -> float:
    """Return the F1 of explanations' opinions against marks, none of which is an aside."""
    return _scores([_counts(_distinct(found.opinions), marks, says) for marks, found in marked])[2]


def is_explicit(row: Row) -> bool:
    """Whether every polar opinion of a row has marked words. Only such rows can be scored."""
    return all(o["opinion"] for o in row["opinions"] if o["label"] in ("positive", "negative"))


def memd_figures(rows: Sequence[Row], found: Sequence[Explanation]) -> dict[str, float]:
    """Score explanations against people's marks, which leave events and some opinions out."""
    words, pairs = [], []
    for row, explanation in zip(rows, found, strict=True):
        marks = [mark for mark in peoples_marks(row) if mark.polarity in ("positive", "negative")]
        words.append(_counts(_distinct(explanation.opinions), marks, says))
        aimed = [opinion for opinion in explanation.opinions if opinion.target]
        pairs.append(_counts(aimed, [mark for mark in marks if mark.target], _names))
    precision, recall, f1 = _scores(words)
    return {
        "memd_precision": precision,
        "memd_recall": recall,
        "memd_f1": f1,
        "pair_f1": _scores(pairs)[2],
    }


def says(opinion: Opinion, mark: Mark) -> bool:
    """Whether an opinion has a mark's polarity, and lies mostly in it or overlaps it."""
    start, end = opinion.start, opinion.end
    inside = 2 * _shared(start, end, mark.span) >= end - start
    return opinion.label == mark.polarity and (inside or _overlaps(start, end, mark.span))


def _names(opinion: Opinion, mark: Mark) -> bool:
    target = opinion.target
    aimed = target and mark.target and _overlaps(target.start, target.end, mark.target)
    return bool(aimed) and says(opinion, mark)


def _distinct(opinions: Iterable[Opinion]) -> list[Opinion]:
    """An opinion with two targets counts once."""
    return list({(opinion.start, opinion.end): opinion for opinion in opinions}.values())


def _shared(start: int, end: int, marked: Characters) -> int:
    return min(end, marked[1]) - max(start, marked[0])


def _overlaps(start: int, end: int, marked: Characters) -> bool:
    """Whether two spans share a third of the characters that they cover together."""
    return 3 * _shared(start, end, marked) >= max(end, marked[1]) - min(start, marked[0])


def _counts(
    found: Sequence[Opinion], marks: Sequence[Mark], same: Callable[[Opinion, Mark], bool]
) -> _Counts:
    right = sum(any(same(opinion, mark) for mark in marks) for opinion in found)
    recalled = sum(any(same(opinion, mark) for opinion in found) for mark in marks)
    return _Counts(right, len(found), recalled, len(marks))


def _scores(counts: Sequence[_Counts]) -> tuple[float, float, float]:
    """Return precision, recall and F1."""
    right, found, recalled, wanted = (sum(own[at] for own in counts) for at in range(4))
    precision, recall = 100 * right / max(1, found), 100 * recalled / max(1, wanted)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)
