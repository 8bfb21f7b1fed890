"""The model-written texts in `recipes/written/`, whose marks stand inline.

A line holds a verdict from -3 to 3, then a text in which each mark has its kind's initial, its
score, its words with any operators in brackets, and its target after a bar:

    -2 The lid {e-2 [never] arrived|lid}, and {a+2 [people say] they are reliable}.
"""

import re
from collections.abc import Iterator
from typing import Any

from semtree.corpora.marks import Characters
from semtree.corpora.reading import Corpora
from semtree.util import paths

_MARK = re.compile(
    r"\{(?P<kind>[oera])(?P<score>[-+][123]) (?P<words>[^{}|]+)\|?(?P<target>[^{}]*)\}"
)
_KINDS = {"o": "opinion", "e": "event", "r": "request", "a": "aside"}


def written_rows() -> Iterator[dict[str, Any]]:
    """Yield every text in the form of a row of `feedback/`. Comment lines start with #."""
    for path in sorted((folder := paths.RECIPES / "written").glob("*.txt")):
        rows = Corpora(folder).read(path.name, lambda x: None if x[0] == "#" else read_line(x))
        yield from filter(None, rows)


def read_line(line: str) -> dict[str, Any]:
    verdict, marked = line.split(" ", 1)
    text, marks = _plain(marked), []
    if set(text) & set("{}|"):
        raise ValueError("a mark is malformed")
    for mark in _MARK.finditer(marked):
        words, start = mark["words"], len(_plain(marked[: mark.start()]))
        operators = [
            (start + len(_plain(words[: x.start()])), start + len(_plain(words[: x.end()])))
            for x in re.finditer(r"\[.+?\]", words)
        ]
        marks.append(
            {
                "kind": _KINDS[mark["kind"]],
                "score": int(mark["score"]),
                "span": (start, start + len(_plain(words))),
                "operators": operators,
                "target": _nearest(mark["target"], text, start) if mark["target"] else None,
            }
        )
    return {"text": text, "verdict": int(verdict), "marks": marks}


def _plain(marked: str) -> str:
    return re.sub(r"[][]", "", _MARK.sub(r"\g<words>", marked))


def _nearest(words: str, text: str, position: int) -> Characters:
    places = [x.span() for x in re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text)]
    if not places:
        raise ValueError(f"the target {words!r} is not in the text")
    return min(places, key=lambda place: abs(place[0] - position))
