"""Corpora in which the words of each opinion are marked, read into one form."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple

from semtree.core.grammar.definition import CLASSES, OpinionKind
from semtree.corpora.reading import ADDED_SPACE, Corpora

Characters = tuple[int, int]  # the first, and the one after the last
IMPLIED = (0, 0)

# These have development and test parts too.
SCORED_FILES = tuple(
    f"memd_{name}" for name in ("books", "clothing", "hotel", "laptop", "restaurant")
)
# oats_coursera is kept out, so that one domain stays unseen.
TRAINING_FILES = (
    *SCORED_FILES,
    *("oats_amazon_ff", "oats_hotels", "aste_14lap", "aste_14res"),
    *(f"dmaste_{name}" for name in ("beauty", "electronics", "fashion", "home")),
)
_AGREED = 0.7  # the share of an idiom's raters who must give it one polarity


class Mark(NamedTuple):
    span: Characters
    polarity: str
    kind: OpinionKind | Literal["aside"] = "opinion"
    # The words in the span that reverse it, or make it a request or an aside. None if not known.
    operators: tuple[Characters, ...] | None = ()
    target: Characters | None = None
    strength: float | None = None  # 1 to 3
    theme: str | None = None  # the heading that an analyst would count it under
    issue: str | None = None  # the point that it makes, such as "slow fitting"


class MarkedText(NamedTuple):
    text: str
    verdict: str | None
    marks: tuple[Mark, ...]
    complete: bool = True  # what is not marked carries no sentiment


def class_of(score: float) -> str:
    return CLASSES[(score >= 0) + (score > 0)]


def feedback_domains(corpora: Corpora, split: str) -> dict[str, list[dict[str, Any]]]:
    """Read the rows of every file of `feedback/` of the split "train" or "dev", by domain."""
    names = sorted(path.stem for path in (corpora.folder / "feedback").glob(f"*_{split}.jsonl"))
    return {
        name.removesuffix(f"_{split}"): corpora.records(
            f"feedback/{name}", "text", "verdict", "marks"
        )
        for name in names or [f"*_{split}"]
    }


def feedback_rows(corpora: Corpora, split: str) -> list[dict[str, Any]]:
    return [row for rows in feedback_domains(corpora, split).values() for row in rows]


def feedback_marks(row: dict[str, Any]) -> tuple[Mark, ...]:
    return tuple(
        Mark(
            (mark["span"][0], mark["span"][1]),
            class_of(mark["score"]),
            mark["kind"],
            tuple(map(tuple, mark["operators"])),
            mark["target"] and tuple(mark["target"]),
            abs(mark["score"]),
            mark.get("theme"),
            mark.get("issue"),
        )
        for mark in row["marks"]
    )


def completely_marked(row: dict[str, Any]) -> MarkedText:
    """Read a row in the form of `feedback/`."""
    marks = feedback_marks(row)
    # An evenly mixed text has the verdict 0 too, which the neutral verdict does not mean.
    mixed = not row["verdict"] and any(mark.kind != "aside" for mark in marks)
    return MarkedText(row["text"], None if mixed else class_of(row["verdict"]), marks)


def peoples_marks(row: dict[str, Any]) -> list[Mark]:
    """Read a row of `opinions/`. They leave opinions out, and do not say which words are operators.

    An opinion that no words state has the span `IMPLIED`.
    """
    return [
        Mark(
            (opinion["opinion"][0], opinion["opinion"][1]) if opinion["opinion"] else IMPLIED,
            opinion["label"],
            operators=None,
            target=opinion["target"] and tuple(opinion["target"]),
            theme=opinion.get("category"),
        )
        for opinion in row["opinions"]
    ]


def opinions(corpora: Corpora) -> Iterator[MarkedText]:
    """People's polar marks, on texts that are spaced as people type them."""
    for name in TRAINING_FILES:
        for row in corpora.records(f"opinions/{name}_train", "text", "opinions"):
            removed = [space.start() for space in ADDED_SPACE.finditer(row["text"])]
            polar = [m for m in peoples_marks(row) if m.polarity in ("negative", "positive")]
            marks = tuple(
                m._replace(
                    span=_moved(m.span, removed), target=m.target and _moved(m.target, removed)
                )
                for m in polar
                if m.span != IMPLIED
            )
            labels = {mark.polarity for mark in polar}
            verdict = labels.pop() if len(labels) == 1 else None
            if polar:
                yield MarkedText(ADDED_SPACE.sub("", row["text"]), verdict, marks, complete=False)


def _moved(span: Characters, removed: list[int]) -> Characters:
    return span[0] - bisect_left(removed, span[0]), span[1] - bisect_left(removed, span[1])


def idioms(corpora: Corpora) -> Iterator[MarkedText]:
    """Idioms on whose polarity the crowd agrees, each as one opinion."""
    heading, *rows = corpora.read("lexicons/idioms/slide.tsv", lambda line: line.split("\t"))
    for row in (dict(zip(heading, row, strict=False)) for row in rows):
        for polarity, column in (("positive", "%Pos"), ("negative", "%Neg")):
            if float(row[column]) >= _AGREED:
                text = row["Idiom"]
                yield MarkedText(text, polarity, (Mark((0, len(text)), polarity),))
