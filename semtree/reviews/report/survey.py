"""The reviews of a file with their results, held in memory without their trees."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from semtree.core.grammar import CLASSES
from semtree.lexicon import Lexicon
from semtree.reviews.report.counting import ThemeCounter
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.scoring.results import OK, Result
from semtree.reviews.themes.topics import Topics


@dataclass(frozen=True, eq=False)
class Survey:
    """Rows are counted from 0. While a run goes on, only the first ones have results."""

    sheet: Sheet
    column: int
    results: Sequence[Result]
    model: str
    lexicon: Lexicon = field(default_factory=Lexicon)

    @property
    def texts(self) -> list[str]:
        return self.sheet.values(self.column)

    @property
    def is_complete(self) -> bool:
        return len(self.results) == self.sheet.table.length

    def row_number(self, row: int) -> int:
        """Return the number that a spreadsheet shows beside a row."""
        return self.sheet.table.row_numbers[row]

    @cached_property
    def counted(self) -> NDArray[np.intp]:
        """The rows whose status is ok. No figure counts the others."""
        return np.flatnonzero([result.status == OK for result in self.results])

    @cached_property
    def by_verdict(self) -> dict[str, NDArray[np.intp]]:
        verdicts = np.array([self.results[row].sentiment for row in self.counted], object)
        return {name: self.counted[verdicts == name] for name in CLASSES}

    @cached_property
    def left_out(self) -> Counter[str]:
        """How many rows have each status other than ok."""
        return Counter(result.status for result in self.results if result.status != OK)

    @cached_property
    def theme_counter(self) -> ThemeCounter:
        return ThemeCounter(Topics(self.texts, self.results))
