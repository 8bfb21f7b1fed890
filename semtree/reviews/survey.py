"""All reviews of a file, read closely and held in memory without their trees."""

import sys
import threading
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from semtree.explanation import Explanation
from semtree.lexicon import Lexicon
from semtree.render.reasoning import deciding_rules
from semtree.reviews.opinions import Opinion, opinions
from semtree.reviews.scoring import Result, chunks, result_of
from semtree.text.segment import forms

if TYPE_CHECKING:
    from semtree.model import Model
    from semtree.parser import Parser


class Review(NamedTuple):
    result: Result
    confidence: float = 0.0
    rules: frozenset[str] = frozenset()  # the kinds that the verdict passes through
    opinions: tuple[Opinion, ...] = ()
    forms: tuple[str, ...] = ()  # to find the rows that a lexicon entry concerns


class Survey:
    """One thread calls `update`; others may watch `done` and `due`, and call `stop`."""

    def __init__(self, texts: Sequence[str], model: "Model", parser: "Parser") -> None:
        self.texts, self.model, self.parser = texts, model, parser
        self.reviews: list[Review] = []
        self.lexicon: Lexicon | None = None  # that `reviews` were read with
        self.rescored: list[int] = []  # the rows that the last change of lexicon concerned
        self.former: dict[int, str | None] = {}  # the verdicts that it changed
        self.done = self.due = 0
        self._stopped = threading.Event()

    def stop(self) -> None:
        self._stopped.set()

    def update(self, lexicon: Lexicon) -> None:
        """Read all rows, or on later calls only those that hold a changed entry."""
        rows = range(len(self.texts)) if self.lexicon is None else self._concerned(lexicon)
        self.done, self.due = 0, len(rows)
        found: list[Review] = []
        for chunk in chunks(self.texts[row] for row in rows):
            if self._stopped.is_set():
                return
            found += self._read(chunk, lexicon)
            self.done = len(found)
        if self.lexicon is not None:
            new = dict(zip(rows, found, strict=True))
            old = {row: self.reviews[row].result.sentiment for row in rows}
            self.former = {r: old[r] for r in rows if old[r] != new[r].result.sentiment}
            self.rescored = list(rows)
            found = [new.get(row, review) for row, review in enumerate(self.reviews)]
        self.reviews, self.lexicon = found, lexicon

    def _concerned(self, lexicon: Lexicon) -> list[int]:
        changed = {phrase: "O" for phrase, _ in lexicon.items() ^ (self.lexicon or {}).items()}
        return Lexicon(changed).matcher.holding([review.forms for review in self.reviews])

    def _read(self, texts: list[str], lexicon: Lexicon) -> list[Review]:
        found = self.model.explain_many(texts, lexicon, errors="skip")
        polar = [s.tree for e in found if e for s in e.sentences if s.tree.label != "O"]
        parses = self.parser.parse_many([leaf.text for leaf in tree.leaves()] for tree in polar)
        voiced = {
            id(tree): opinions(tree, parse) for tree, (parse,) in zip(polar, parses, strict=True)
        }

        def review(text: str, e: Explanation | None) -> Review:
            if e is None:
                return Review(result_of(text, e))
            own = (opinion for s in e.sentences for opinion in voiced.get(id(s.tree), ()))
            return Review(
                result_of(text, e),
                e.probabilities[e.label],
                deciding_rules(e.leading_sentence.tree),
                tuple(dict.fromkeys(own)),
                tuple(map(sys.intern, forms(text))),
            )

        return list(map(review, texts, found))
