"""Readers for the corpus files."""

import json
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from semtree.core.grammar.definition import CLASSES
from semtree.core.parse import Parse
from semtree.util.errors import SemtreeError

T = TypeVar("T")
AMAZON_DOMAINS = ("books", "dvd", "electronics", "kitchen")
MR_FOLDS = 10
MPQA = "lexicons/mpqa/subjclueslen1-HLTEMNLP05.tff"
# The spaces that tokenised corpora put inside contractions and around punctuation.
ADDED_SPACE = re.compile(
    r" (?=n't\b|['’] ?(?:t|s|re|ve|ll|d|m)\b|[,;:!?)%]|\.(?![\w.]))|(?<=[($]) "
    r"|(?<=\w ['’]) (?=(?:t|s|re|ve|ll|d|m)\b)",
    re.IGNORECASE,
)


def sst_class(label: str) -> int:
    """Map SST's five labels to a position in `CLASSES`."""
    return (int(label) >= 2) + (int(label) > 2)


def letters(tree: Parse) -> str:
    """What two spellings or splittings of one sentence have in common."""
    return re.sub("[^a-z0-9]", "", unicodedata.normalize("NFD", "".join(tree.words).lower()))


class LabelledParse(NamedTuple):
    label: int  # a position in CLASSES
    parse: Parse


def _labelled_parse(row: str) -> LabelledParse:
    """Read a row's label, and its parse without the node TOP above the root."""
    label, _, brackets = row.partition("\t")
    if label not in ("N", "P"):
        raise ValueError("a row must start with N or P and a tab")
    parse = Parse.from_brackets(brackets)
    below = tuple(label for label in parse.labels[parse.root] if label != "TOP")
    return LabelledParse("NOP".index(label), Parse(parse.words, parse.labels | {parse.root: below}))


def _row(line: str, fields: tuple[str, ...]) -> dict[str, Any]:
    row = json.loads(line)
    for field in fields:
        if not isinstance(row, dict) or field not in row:
            raise ValueError(f"the field {field} is missing")
    return row


@dataclass(frozen=True)
class Corpora:
    """A folder of corpora, laid out as docs/training.md describes."""

    folder: Path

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

    def labelled_parses(self, name: str) -> list[LabelledParse]:
        return self.read(f"parses/{name}.tsv", _labelled_parse)

    def parses(self, split: str) -> list[Parse]:
        return [row.parse for row in self.labelled_parses(f"sst2_{split}")]

    def mr_parses(self) -> list[Parse]:
        """MR holds SST's development and test sentences too."""
        folds = (self.labelled_parses(f"mr_fold{fold}") for fold in range(MR_FOLDS))
        return [row.parse for fold in folds for row in fold]

    def reviews(self, domain: str) -> dict[str, int]:
        """Return each distinct Amazon review with its position in `CLASSES`."""
        return self.labelled(f"amazon/{domain}", all_polar=True)

    def labelled(
        self, name: str, field: str = "text", *, all_polar: bool = False
    ) -> dict[str, int]:
        """Return each distinct text that has a class, with that class's position in `CLASSES`.

        Rows of three stars are left out: they mostly mean mixed, which the neutral class does not.
        With `all_polar`, a row that is neither negative nor positive is an error.
        """

        def parse(line: str) -> dict[str, Any]:
            row = _row(line, ("text", "label"))
            is_polar = row["label"] in ("negative", "positive")
            if all_polar and not (isinstance(row["text"], str) and is_polar):
                raise ValueError("a row needs a text, and the label negative or positive")
            return row

        found = {
            row[field]: CLASSES.index(row["label"])
            for row in self.read(f"{name}.jsonl", parse)
            if row["label"] in CLASSES and row.get("stars") != 3 and (row.get(field) or "").strip()
        }
        if not found:
            labels = ", ".join(CLASSES)
            raise SemtreeError(f"{self.folder / name}.jsonl has no {field} labelled {labels}")
        return found

    def mpqa(self) -> list[dict[str, str]]:
        lines = self.read(MPQA, str.split)
        return [{"word1": ""} | dict(field.partition("=")[::2] for field in line) for line in lines]

    def rows(self, name: str, *fields: str) -> list[dict[str, Any]]:
        """Read JSON Lines in which every row has a text, a label and the other named fields."""
        return self.records(name, "text", "label", *fields)

    def records(self, name: str, *fields: str) -> list[dict[str, Any]]:
        """Read JSON Lines in which every row has the named fields."""
        return self.read(f"{name}.jsonl", lambda line: _row(line, fields))
