"""The declared list of runs. A table reads whichever of them it needs, so tables share runs."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from semtree.study import semantic_runs, syntax_runs
from semtree.study.runs import FaithfulnessRecipe, Run
from semtree.training.recipe import Recipe, SyntaxRecipe
from semtree.util.errors import SemtreeError


def declared(seeds: int = 1, folds: int = 1) -> list[Run]:
    """Return the runs, with at least so many seeds of each and so many MR folds."""
    return [*semantic_runs.runs(seeds, folds), *syntax_runs.runs(seeds, folds)]


def matching(runs: Sequence[Run], patterns: Sequence[str]) -> list[Run]:
    """Return the runs that each pattern names, in the order of the patterns."""
    chosen: dict[str, Run] = {}
    for pattern in patterns or ["*"]:
        found = [
            run
            for run in runs
            if pattern == ("syntax" if isinstance(run.recipe, SyntaxRecipe) else "semantic")
            or any(fnmatchcase(run.name, pattern + more) for more in ("", ".*", "-*"))
        ]
        if not found:
            raise SemtreeError(f"no run matches {pattern!r}; semtree study --list names them")
        chosen |= {run.name: run for run in found}
    return list(chosen.values())


def recipe_of(name: str) -> Recipe | SyntaxRecipe | None:
    """Return the recipe of the run with this name, which may lack ".full" and ".1"."""
    names = (name, f"{name}.1", f"{name}.full.1")
    run = next((run for run in declared(folds=10) if run.name in names), None)
    if not run:
        return None
    if run.plain or isinstance(run.recipe, FaithfulnessRecipe):
        raise SemtreeError(f"{run.name} makes no model; run it with semtree study")
    return run.recipe
