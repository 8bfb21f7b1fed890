"""`semtree study`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from semtree.cli import options
from semtree.cli.messages import say
from semtree.util import paths
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically
from semtree.util.overwriting import check_output

_WORK = Path("runs/study")


def study(
    patterns: Annotated[
        list[str] | None,
        Argument(
            metavar="[RUN]...",
            help="A name, its start, a pattern with *, semantic or syntax. Default: all.",
        ),
    ] = None,
    data: Annotated[
        Path | None, Option("--data", metavar="FOLDER", help="The folder of corpora.")
    ] = None,
    report_file: Annotated[
        Path | None, Option("--report", metavar="FILE", help="Only write the results as Markdown.")
    ] = None,
    only_list: Annotated[bool, Option("--list", help="Only say which runs are finished.")] = False,
    seeds: Annotated[
        int, Option("--seeds", metavar="N", min=1, help="At least N of each run.")
    ] = 1,
    folds: Annotated[
        int, Option("--folds", metavar="N", min=1, max=10, help="At least N of MR's ten.")
    ] = 1,
    results: Annotated[
        Path,
        Option(
            "--results", metavar="FOLDER", show_default=False, help="Default: the shipped results."
        ),
    ] = paths.STUDY,
    work: Annotated[Path, Option("--work", metavar="FOLDER", help="For checkpoints.")] = _WORK,
    device: options.Device = "auto",
    base: options.Base = None,
) -> None:
    """Run the papers' experiments. Run it again to resume."""
    from semtree.corpora.reading import Corpora
    from semtree.study import experiments, runner

    if report_file:
        from semtree.study import report
        from semtree.study.evidence import Evidence

        check_output(report_file)
        write_atomically(report_file, report.markdown(Evidence.read(results)).encode())
        return
    runs = experiments.matching(experiments.declared(seeds, folds), patterns or [])
    if only_list:
        for run in runs:
            print(f"{run.name:48}{'finished' if runner.is_finished(run, results) else 'to do'}")
        return
    if not data:
        raise SemtreeError("name the folder of corpora with --data; semtree data fetches them")
    worker = runner.Runner(Corpora(data), results, work, device, base)
    failures = 0
    for outcome in worker.carry_out(runs):
        if isinstance(outcome, SemtreeError):
            say(f"Skipped {outcome}")
            failures += 1
        else:
            print(f"Finished {outcome.name}, with {outcome.seconds:.0f} s of work", flush=True)
    left = sum(not runner.is_finished(run, results) for run in runs)
    print(f"{len(runs) - left} of {len(runs)} runs are finished, in {results}")
    if failures:
        raise SemtreeError(f"{failures} of the runs could not be made; the causes are above")
