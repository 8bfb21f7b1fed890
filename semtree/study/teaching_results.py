"""The stored result of the teaching benchmark."""

from pathlib import Path
from statistics import fmean
from typing import Literal, Self

from pydantic import ValidationError

from semtree.core.settings import Settings, first_problem
from semtree.util import paths
from semtree.util.errors import SemtreeError
from semtree.util.files import read_bytes, write_atomically

CORRECTIONS, LABELS, ENTRIES = "Corrected trees", "Verdict labels", "Lexicon entries"
STORED = paths.TRAINED_MODELS / "teaching.json"
COMMAND = "python benchmarks/teaching.py --save"
_TITLES = {
    "voice_f1": "Voice F1",
    "as_corrected": "As corrected",
    "sst2_accuracy": "SST-2",
    "rule_use": "Rule use",
}


class Point(Settings):
    help: str  # one of the three kinds
    size: int
    seed: int
    figures: dict[str, float]


class Curves(Settings):
    format: Literal[1] = 1
    model: str
    fingerprint: str  # of the model's folder, to tell when the figures are out of date
    sentences: int  # that were measured on
    untaught: dict[str, float]
    points: list[Point]

    @classmethod
    def read(cls, path: Path = STORED) -> Self:
        try:
            return cls.model_validate_json(read_bytes(path))
        except ValidationError as error:
            raise SemtreeError(f"{path} is not valid: {first_problem(error)}") from error

    def save(self, path: Path = STORED) -> None:
        write_atomically(path, self.model_dump_json(indent=1).encode() + b"\n")

    @property
    def sizes(self) -> list[int]:
        return sorted({point.size for point in self.points})

    def values(self, help: str, size: int, figure: str) -> list[float]:
        """Return a figure for each seed."""
        own = (p.figures for p in self.points if (p.help, p.size) == (help, size))
        return [figures[figure] for figures in own if figure in figures]

    def mean(self, help: str, size: int, figure: str) -> float:
        return fmean(self.values(help, size, figure))

    def table(self) -> list[dict[str, str]]:
        """Return rows to show, with the mean over the seeds of each figure that was measured."""

        def row(help: str, size: int, runs: dict[str, list[float]]) -> dict[str, str]:
            means = {
                _TITLES[name]: f"{fmean(own):.1f}" if own else "" for name, own in runs.items()
            }
            return {"Help": help, "Count": str(size)} | means

        untaught = {
            name: [self.untaught[name]] if name in self.untaught else [] for name in _TITLES
        }
        return [row("None", 0, untaught)] + [
            row(help, size, {name: self.values(help, size, name) for name in _TITLES})
            for help in (CORRECTIONS, LABELS, ENTRIES)
            for size in self.sizes
        ]

    def markdown(self) -> str:
        """Return the table as the manual shows it."""
        rows = self.table()
        lines = (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows))
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def summary(self) -> str:
        """Set the middle number of corrections against the most of the other kinds of help."""
        some, most = self.sizes[(len(self.sizes) - 1) // 2], self.sizes[-1]
        runs = self.values(CORRECTIONS, some, "voice_f1")

        def change(help: str, size: int, figure: str = "voice_f1") -> str:
            gain = self.mean(help, size, figure) - self.untaught[figure]
            return f"{gain:+z.1f}".replace("-", "−")

        return (
            f"{some} corrections move voice F1 by {change(CORRECTIONS, some)} points, {most} "
            f"verdict labels by {change(LABELS, most)}, and {most} lexicon entries by "
            f"{change(ENTRIES, most)}. After those corrections, "
            f"{self.mean(CORRECTIONS, some, 'as_corrected'):.0f}% of their sentences come out as "
            f"corrected, SST-2 accuracy moves by {change(CORRECTIONS, some, 'sst2_accuracy')} and "
            f"rule use by {change(CORRECTIONS, some, 'rule_use')}. {most} corrections move voice "
            f"F1 by {change(CORRECTIONS, most)}. Runs with {some} corrections differ by "
            f"{max(runs) - min(runs):.1f} points, so read a smaller change as none."
        )
