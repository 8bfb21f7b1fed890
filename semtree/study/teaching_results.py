"""The stored result of the teaching benchmark."""

from pathlib import Path
from statistics import fmean, stdev
from typing import Literal, NamedTuple, Self

from pydantic import ValidationError
from scipy import stats

from semtree.core.settings import Settings, first_problem
from semtree.render.numbers import signed
from semtree.util import paths
from semtree.util.errors import SemtreeError
from semtree.util.files import read_bytes, write_atomically

CORRECTIONS, LABELS, ENTRIES = KINDS = "Corrected trees", "Verdict labels", "Lexicon entries"
GAINS = {"same_gain": "Corrected kind", "other_gain": "All others"}  # in opinion F1
STORED = paths.TRAINED_MODELS / "teaching.json"
COMMAND = "python benchmarks/teaching.py --save"


class Run(Settings):
    help: str  # one of KINDS
    seed: int
    figures: dict[str, float]


class Estimate(NamedTuple):
    """A mean over seeds, with the half-width of its 95% interval by Student's t."""

    mean: float
    margin: float

    def __str__(self) -> str:
        return f"{signed(self.mean)} ± {self.margin:.1f}"


class Results(Settings):
    format: Literal[2] = 2
    model: str
    fingerprint: str  # of the model's folder, to tell when the figures are out of date
    domain: str
    count: int  # sentences that were helped with, in each run
    negation: float  # the untaught model's accuracy on negated sentences
    runs: list[Run]

    @classmethod
    def read(cls, path: Path = STORED) -> Self:
        try:
            return cls.model_validate_json(read_bytes(path))
        except ValidationError as error:
            raise SemtreeError(f"{path} is not valid: {first_problem(error)}") from error

    def save(self, path: Path = STORED) -> None:
        write_atomically(path, self.model_dump_json(indent=1).encode() + b"\n")

    def values(self, help: str, figure: str) -> list[float]:
        """Return a figure for each seed, or none if this kind of help lacks it."""
        return [r.figures[figure] for r in self.runs if r.help == help and figure in r.figures]

    def estimate(self, help: str, figure: str) -> Estimate:
        values = self.values(help, figure)
        error = stdev(values) / len(values) ** 0.5
        return Estimate(fmean(values), stats.t.ppf(0.975, len(values) - 1) * error)

    def table(self) -> list[dict[str, str]]:
        """Return a row to show for each kind of help."""

        def row(help: str) -> dict[str, str]:
            held, refused = self.values(help, "as_corrected"), self.values(help, "refused")
            return {
                "Help": help,
                **{title: str(self.estimate(help, figure)) for figure, title in GAINS.items()},
                "Other verdicts changed": f"{fmean(self.values(help, 'other_changed')):.1f}%",
                "Negation": f"{fmean(self.values(help, 'negation')):.1f}",
                "As corrected": f"{fmean(held):.0f}%" if held else "",
                "Refused": f"{sum(refused):.0f} of {len(refused)}" if refused else "",
            }

        return list(map(row, KINDS))

    def markdown(self) -> str:
        """Return the table as the manual shows it."""
        rows = self.table()
        lines = (rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows))
        return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

    def summary(self) -> str:
        """Say what the gains start from, and what they were measured on."""

        def mean(figure: str) -> float:
            return fmean(self.values(CORRECTIONS, figure))

        return (
            f"Untaught, {self.model} has an opinion F1 of {mean('same_before'):.1f} on the "
            f"{mean('same_sentences'):.0f} sentences of the corrected kind, and of "
            f"{mean('other_before'):.1f} on the {mean('other_sentences'):.0f} others. It "
            f"reads {self.negation:.1f}% of the negations right. Teaching it "
            f"{self.count} corrections takes {mean('seconds'):.0f} seconds of one core. Each "
            f"figure is the mean of {len(self.values(CORRECTIONS, 'seconds'))} runs."
        )
