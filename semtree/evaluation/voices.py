"""Hold trees, and the opinions read off them, against the spans that people marked.

A voice is a place where a tree gives rise to polarity: a polar word, or a polar phrase made of
neutral ones. People leave some true opinions unmarked, so precision cannot reach 100.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from semtree.core.explanation import Explanation, Node
from semtree.core.opinions import Opinion
from semtree.core.parse import Span
from semtree.evaluation.metrics import percent

Mark = dict[str, Any]  # `label`, and `opinion` and `target` as character offsets or None
T = TypeVar("T")


class Voice(NamedTuple):
    start: int
    end: int
    label: str
    is_reversed: bool = False


class _Matches(NamedTuple):
    right: int
    found: int
    recalled: int
    wanted: int


def polar_marks(row: dict[str, Any]) -> list[Mark]:
    return [mark for mark in row["opinions"] if mark["label"] in ("positive", "negative")]


def is_explicit(row: dict[str, Any]) -> bool:
    """Whether every polar opinion of a row has marked words. Only such rows can be scored."""
    return all(mark["opinion"] for mark in polar_marks(row))


def voice_figures(rows: Sequence[dict[str, Any]], found: Sequence[Explanation]) -> dict[str, float]:
    """Score the explanations of explicit rows. docs/results.md defines the figures."""
    every, pairs, reversals = [], [], []
    for row, explanation in zip(rows, found, strict=True):
        marks = polar_marks(row)
        every.append(voices := [voice for s in explanation.sentences for voice in _voices(s.tree)])
        aimed = [opinion for opinion in explanation.opinions if opinion.target]
        pairs.append(_matches(aimed, [mark for mark in marks if mark["target"]], _names))
        reversals += [
            any(_says(voice, mark) for mark in marks)
            for voice in voices
            if voice.is_reversed and any(_lies_in(voice, mark) for mark in marks)
        ]
    return word_figures(rows, every) | {
        "reversals_right": percent(reversals),
        "pair_f1": _scores(pairs)[2],
    }


def word_figures(rows: Sequence[dict[str, Any]], found: Sequence[list[Voice]]) -> dict[str, float]:
    """Return the figures that need only each row's voices."""
    words = [_matches(own, polar_marks(row), _says) for row, own in zip(rows, found, strict=True)]
    precision, recall, f1 = _scores(words)
    return {
        "voice_precision": precision,
        "voice_recall": recall,
        "voice_f1": f1,
        "clean_trees": percent(m.right == m.found and m.recalled == m.wanted for m in words),
    }


def disagreements(row: dict[str, Any], found: Explanation) -> tuple[list[Span], list[Mark]]:
    """Return the characters of each voice that no mark supports, and the marks with no voice."""
    marks = polar_marks(row)
    voices = [voice for sentence in found.sentences for voice in _voices(sentence.tree)]
    wrong = [(v.start, v.end) for v in voices if not any(_says(v, mark) for mark in marks)]
    return wrong, [mark for mark in marks if not any(_says(v, mark) for v in voices)]


def _voices(node: Node) -> list[Voice]:
    polar = [child for child in node.children if child.polarity != "neutral"]
    if node.polarity == "neutral":
        return [] if polar else [voice for child in node.children for voice in _voices(child)]
    if not polar:
        return [Voice(node.start, node.end, node.polarity)]
    below = [voice for child in polar for voice in _voices(child)]
    if len(polar) == 2 or polar[0].polarity == node.polarity:
        return below
    return [
        v._replace(label=node.polarity, is_reversed=v.is_reversed != (v.label != node.polarity))
        for v in below
    ]


def _shared(start: int, end: int, marked: Sequence[int]) -> int:
    return min(end, marked[1]) - max(start, marked[0])


def _overlaps(start: int, end: int, marked: Sequence[int]) -> bool:
    """Whether two spans share a third of the characters that they cover together."""
    return 3 * _shared(start, end, marked) >= max(end, marked[1]) - min(start, marked[0])


def _lies_in(voice: Voice | Opinion, mark: Mark) -> bool:
    mostly = 2 * _shared(voice.start, voice.end, mark["opinion"]) >= voice.end - voice.start
    return mostly or _overlaps(voice.start, voice.end, mark["opinion"])


def _says(voice: Voice | Opinion, mark: Mark) -> bool:
    return voice.label == mark["label"] and _lies_in(voice, mark)


def _names(opinion: Opinion, mark: Mark) -> bool:
    target = opinion.target
    aimed = target is not None and _overlaps(target.start, target.end, mark["target"])
    return aimed and _says(opinion, mark)


def _matches(found: Sequence[T], marks: list[Mark], same: Callable[[T, Mark], bool]) -> _Matches:
    right = sum(any(same(item, mark) for mark in marks) for item in found)
    recalled = sum(any(same(item, mark) for item in found) for mark in marks)
    return _Matches(right, len(found), recalled, len(marks))


def _scores(matches: Sequence[_Matches]) -> tuple[float, float, float]:
    """Return precision, recall and F1."""
    right, found, recalled, wanted = (sum(m[at] for m in matches) for at in range(4))
    precision, recall = 100 * right / max(1, found), 100 * recalled / max(1, wanted)
    return precision, recall, 2 * precision * recall / (precision + recall or 1)
