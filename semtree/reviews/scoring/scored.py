"""A column's texts with their results, kept on disk so that a file of any length fits."""

import json
import sqlite3
import weakref
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from semtree.core.grammar.definition import CLASSES
from semtree.reviews.scoring.boilerplate import Boilerplate, edge_labels
from semtree.reviews.scoring.embedding import Embeddings
from semtree.reviews.scoring.results import PlacedOpinion, Result
from semtree.util.errors import SemtreeError

Positions = NDArray[np.intp]  # of rows or of opinions, from 0

_ROWS_AT_ONCE, _OPINIONS_AT_ONCE = 500, 4_000
_SCHEMA = """
CREATE TABLE rows (row INTEGER PRIMARY KEY, text TEXT, result TEXT);
CREATE TABLE embeddings (id INTEGER PRIMARY KEY, embedding BLOB);
"""
_VERDICT = np.dtype([("verdict", "i1"), ("score", "f4"), ("confidence", "f4")])
_OPINION = np.dtype(
    [
        ("id", "i4"),  # of its embedding
        ("row", "i4"),
        ("index", "i4"),  # among its review's opinions
        ("is_positive", "?"),
        ("is_request", "?"),
        ("strength", "f4"),
        ("wording", "u4"),  # a hash of its words
    ]
)


class ScoredTexts:
    """Only a few numbers for each row and each opinion are in memory. Any thread may read it.

    `verdicts` has a record for each row, whose `verdict` is a position in `CLASSES`, or -1 if the
    row is not counted. `opinions` has a record for each opinion outside boilerplate.
    """

    def __init__(self, scored: Iterable[tuple[str, Result]]) -> None:
        """Take texts with their results from `Scorer.for_report`, whose opinions are embedded."""
        # SQLite keeps a database with no name in a private file, which goes when it is closed.
        self._database = sqlite3.connect("", check_same_thread=False, cached_statements=0)
        weakref.finalize(self, self._database.close)
        self.boilerplate = Boilerplate()
        self.left_out: Counter[str] = Counter()  # rows, by their status
        self.rules: Counter[str] = Counter()  # how many verdicts pass through each kind of rule
        self._rows = self._embedded = 0
        self._inside_labels: dict[int, str] = {}  # by the ids of opinions
        parts, pairs = [(np.zeros(0, _VERDICT), np.zeros(0, _OPINION))], iter(scored)
        self._database.executescript(_SCHEMA)
        while chunk := list(islice(pairs, _ROWS_AT_ONCE)):
            parts.append(self._add(chunk))
        self.verdicts, opinions = map(np.concatenate, zip(*parts, strict=True))
        dropped = [at for at, label in self._inside_labels.items() if label in self.boilerplate]
        self.opinions = np.delete(opinions, dropped)
        self.counted: Positions = np.flatnonzero(self.verdicts["verdict"] >= 0)

    def _add(self, chunk: list[tuple[str, Result]]) -> tuple[NDArray[np.void], NDArray[np.void]]:
        rows, embeddings, verdicts, opinions = [], [], [], []
        for row, (text, result) in enumerate(chunk, self._rows):
            rows.append((row, text, json.dumps(result._replace(embeddings=None, encoder=None))))
            verdicts.append(self._verdict_record(result))
            self.boilerplate.add(text)
            labels = edge_labels(text)
            for index, (o, embedding) in enumerate(result.embedded_opinions()):
                at, self._embedded = self._embedded, self._embedded + 1
                embeddings.append((at, embedding))
                sides = o.label == "positive", o.kind == "request"
                wording = zlib.crc32(o.wording(text).encode())
                opinions.append((at, row, index, *sides, o.strength, wording))
                for label, start, end in labels:
                    if start <= o.start and o.end <= end:
                        self._inside_labels[at] = label
        self._rows += len(rows)
        try:
            with self._database:
                self._database.executemany("INSERT INTO rows VALUES (?, ?, ?)", rows)
                self._database.executemany("INSERT INTO embeddings VALUES (?, ?)", embeddings)
        except sqlite3.OperationalError as error:
            raise SemtreeError(f"cannot keep results in the temporary folder: {error}") from error
        return np.array(verdicts, _VERDICT), np.array(opinions, _OPINION)

    def _verdict_record(self, result: Result) -> tuple[int, float, float]:
        if not result.is_counted or not result.details:
            self.left_out[result.status] += 1
            return -1, 0, 0
        self.rules.update(result.details.rules)
        return CLASSES.index(result.sentiment or ""), result.score or 0, result.details.confidence

    def __len__(self) -> int:
        return self._rows

    def __iter__(self) -> Iterator[tuple[str, Result]]:
        for text, result in self._database.execute("SELECT text, result FROM rows ORDER BY row"):
            yield text, Result.from_json(json.loads(result))

    def __getitem__(self, row: int) -> tuple[str, Result]:
        query = "SELECT text, result FROM rows WHERE row = ?"
        text, result = self._database.execute(query, (int(row),)).fetchone()
        return text, Result.from_json(json.loads(result))

    def texts(self) -> Iterator[str]:
        return (text for (text,) in self._database.execute("SELECT text FROM rows ORDER BY row"))

    def with_verdict(self, name: str) -> Positions:
        return np.flatnonzero(self.verdicts["verdict"] == CLASSES.index(name))

    def rows_of(self, opinions: Positions) -> Positions:
        """Return the reviews that hold some opinions, each once and in order."""
        return np.unique(self.opinions["row"][opinions]).astype(np.intp)

    def opinions_in(self, row: int) -> Positions:
        return np.arange(*np.searchsorted(self.opinions["row"], [row, row + 1]))

    def read(self, opinions: Iterable[int]) -> Iterator[tuple[str, PlacedOpinion]]:
        """Yield opinions by their positions, each after the text of its review."""
        latest = -1
        for at in opinions:
            if (row := self.opinions["row"][at]) != latest:
                (text, result), latest = self[row], row
            yield text, result.opinions[self.opinions["index"][at]]

    def embeddings(self, opinions: Positions) -> Embeddings:
        """Return the embeddings of one or more opinions. `in_chunks` bounds how many."""
        found = self._database.execute(
            "SELECT embedding FROM json_each(?) AS wanted "
            "JOIN embeddings ON embeddings.id = wanted.value ORDER BY wanted.key",
            (json.dumps(self.opinions["id"][opinions].tolist()),),
        )
        content = b"".join(embedding for (embedding,) in found)
        return np.frombuffer(content, np.int8).reshape(len(opinions), -1)


def in_chunks(opinions: Positions) -> Iterator[Positions]:
    """Divide opinions into as many as may have their embeddings in memory at once."""
    for start in range(0, len(opinions), _OPINIONS_AT_ONCE):
        yield opinions[start : start + _OPINIONS_AT_ONCE]


def sampled(positions: Positions, most: int) -> Positions:
    """Return a random sample in order, which is the same each time."""
    if len(positions) <= most:
        return positions
    return np.sort(np.random.default_rng(0).choice(positions, most, replace=False))
