"""Carry out runs. Several processes may share the folders: each run is claimed by a lock."""

import shutil
import subprocess
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from semtree.corpora.reading import Corpora
from semtree.study.results import Findings, Key, Result, read_result
from semtree.study.runs import FaithfulnessRecipe, Run
from semtree.training.recipe import SyntaxRecipe
from semtree.util import paths
from semtree.util.errors import SemtreeError
from semtree.util.files import make_folder
from semtree.util.version import __version__


def is_finished(run: Run, results: Path) -> bool:
    """A result that was made with other settings does not count."""
    path = results / f"{run.name}.json"
    return path.exists() and run.made(read_result(path).settings)


@dataclass(frozen=True)
class Runner:
    corpora: Corpora
    results: Path
    work: Path  # for checkpoints
    device: str = "auto"
    base: str | None = None

    def carry_out(self, runs: Sequence[Run]) -> Iterator[Result | SemtreeError]:
        """Skip the runs that are finished or under way, and resume the interrupted ones.

        A run that cannot be made, as for want of a file, yields its error and stops no other.
        """
        make_folder(self.results)
        make_folder(self.work)
        commit = _commit()
        for run in runs:
            try:
                claim = FileLock(self.work / f"{run.name}.lock").acquire(blocking=False)
            except Timeout:
                continue
            with claim:
                if not is_finished(run, self.results):
                    try:
                        yield self._finish(run, commit)
                    except SemtreeError as error:
                        yield SemtreeError(f"{run.name}: {error}")

    def _finish(self, run: Run, commit: str) -> Result:
        # A checkpoint from other settings must not be found.
        work = self.work / f"{run.name}.{zlib.crc32(run.recipe.model_dump_json().encode()):08x}"
        findings, seconds = self._measure(run, work)
        key = run.model_dump(include=set(Key.model_fields))
        result = Result(
            **key, **dict(findings), commit=commit, seconds=seconds, settings=run.settings
        )
        result.write(self.results)
        shutil.rmtree(work, ignore_errors=True)
        return result

    def _measure(self, run: Run, work: Path) -> tuple[Findings, float]:
        from semtree.study import faithfulness, semantic, syntax

        if isinstance(run.recipe, FaithfulnessRecipe):
            return faithfulness.measure(run.recipe, self.corpora, self.device, self.base)
        if isinstance(run.recipe, SyntaxRecipe):
            return syntax.measure(run.recipe, self.corpora, work, self.device)
        return semantic.measure(run, run.recipe, self.corpora, work, self.device, self.base)


def _commit() -> str:
    """The commit of a checkout, or else the version."""
    if (paths.ROOT / ".git").exists() and shutil.which("git"):
        command = ["git", "describe", "--always", "--dirty", "--exclude=*"]
        found = subprocess.run(command, cwd=paths.ROOT, capture_output=True, text=True, check=False)
        if not found.returncode:
            return found.stdout.strip()
    return __version__
