"""Readers for the corpus files."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from nltk import Tree

from semtree.chart.distribution import Span
from semtree.errors import SemtreeError

T = TypeVar("T")
_BRACKETS = {"-lrb-": "(", "-rrb-": ")", "-lcb-": "{", "-rcb-": "}", "-lsb-": "[", "-rsb-": "]"}


class Bracketed(NamedTuple):
    """A treebank sentence."""

    words: tuple[str, ...]
    spans: dict[Span, str]  # the highest label over each constituent
    binarised: frozenset[Span]  # the constituents after left binarisation

    @property
    def label(self) -> str:
        return self.spans[0, len(self.words)]


def read_bracketed(line: str) -> Bracketed:
    words: list[str] = []
    spans: dict[Span, str] = {}
    binarised: set[Span] = set()

    def visit(tree: Tree) -> None:
        start = len(words)
        for child in tree:
            if isinstance(child, Tree):
                visit(child)
            else:
                word = child.replace("\\/", "/").replace("\\*", "*")
                words.append(_BRACKETS.get(word.lower(), word))
            binarised.add((start, len(words)))
        spans[start, len(words)] = tree.label()

    # Only the ASCII space parts words: a few hold a no-break space.
    visit(Tree.fromstring(line, leaf_pattern=r"[^ ()]+"))
    return Bracketed(tuple(words), spans, frozenset(binarised))


def sst_class(label: str) -> int:
    """Map SST's five labels to a position in `CLASSES`."""
    return (int(label) >= 2) + (int(label) > 2)


class Corpora:
    """A folder of corpora, laid out as docs/training.md describes."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def read(self, name: str, parse: Callable[[str], T], encoding: str = "utf-8-sig") -> list[T]:
        """Parse each line of a file that is not blank."""
        path = self.folder / name
        try:
            lines = path.read_text(encoding=encoding).split("\n")
        except OSError as error:
            raise SemtreeError(f"cannot read {path}: {error.strerror}; check --data") from error
        except UnicodeError as error:
            raise SemtreeError(f"{path} is not UTF-8 text") from error
        rows = []
        for number, line in enumerate(lines, 1):
            try:
                if line.strip():
                    rows.append(parse(line.strip()))
            except (ValueError, LookupError) as error:
                problem = str(error).partition("\n")[0]
                raise SemtreeError(f"{path}, line {number}: {problem}") from error
        if not rows:
            raise SemtreeError(f"{path} is empty")
        return rows

    def sst(self, split: str) -> list[Bracketed]:
        def parse(line: str) -> Bracketed:
            tree = read_bracketed(line)
            if not set(tree.spans.values()) <= set("01234"):
                raise ValueError("a label is not one of 0 to 4")
            return tree

        return self.read(f"sst/{split}.txt", parse)

    def parses(self, split: str) -> list[Bracketed]:
        return self.read(f"parses/sst2_{split}.tsv", lambda row: read_bracketed(row.split("\t")[1]))

    def rows(self, name: str, *fields: str) -> list[dict[str, Any]]:
        """Read JSON Lines in which every row has a text, a label and the other named fields."""

        def parse(line: str) -> dict[str, Any]:
            row = json.loads(line)
            for field in ("text", "label", *fields):
                if not isinstance(row, dict) or field not in row:
                    raise ValueError(f"the field {field} is missing")
            return row

        return self.read(f"{name}.jsonl", parse)
