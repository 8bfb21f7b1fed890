"""Readers for the corpus files."""

import json
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from semtree.errors import SemtreeError
from semtree.parse import Parse

T = TypeVar("T")


def sst_class(label: str) -> int:
    """Map SST's five labels to a position in `CLASSES`."""
    return (int(label) >= 2) + (int(label) > 2)


def letters(tree: Parse) -> str:
    """What two spellings or splittings of one sentence have in common."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFD", "".join(tree.words).lower()))


def _labelled_parse(row: str) -> Parse:
    """Read the parse after a row's label, without the node TOP above its root."""
    parse = Parse.from_brackets(row.split("\t")[1])
    below = tuple(label for label in parse.labels[parse.root] if label != "TOP")
    return Parse(parse.words, parse.labels | {parse.root: below})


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
            except (ValueError, LookupError, SemtreeError) as error:
                problem = str(error).partition("\n")[0]
                raise SemtreeError(f"{path}, line {number}: {problem}") from error
        if not rows:
            raise SemtreeError(f"{path} is empty")
        return rows

    def sst(self, split: str) -> list[Parse]:
        def parse(line: str) -> Parse:
            tree = Parse.from_brackets(line)
            if not set(tree.spans.values()) <= set("01234"):
                raise ValueError("a label is not one of 0 to 4")
            return tree

        return self.read(f"sst/{split}.txt", parse)

    def parses(self, split: str) -> list[Parse]:
        return self.read(f"parses/sst2_{split}.tsv", _labelled_parse)

    def mr_parses(self) -> list[Parse]:
        """MR holds SST's development and test sentences too."""
        folds = (self.read(f"parses/mr_fold{fold}.tsv", _labelled_parse) for fold in range(10))
        return [parse for fold in folds for parse in fold]

    def rows(self, name: str, *fields: str) -> list[dict[str, Any]]:
        """Read JSON Lines in which every row has a text, a label and the other named fields."""

        def parse(line: str) -> dict[str, Any]:
            row = json.loads(line)
            for field in ("text", "label", *fields):
                if not isinstance(row, dict) or field not in row:
                    raise ValueError(f"the field {field} is missing")
            return row

        return self.read(f"{name}.jsonl", parse)
