"""`semtree evaluate`"""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import semtree
from semtree.cli import options
from semtree.util.errors import SemtreeError


def evaluate(
    data: Annotated[Path, Option("--data", metavar="FOLDER", help="The folder of corpora.")],
    split: Annotated[str, options.choice("--split", ("dev", "test"), "SST's part.")] = "dev",
    named: Annotated[
        list[str] | None,
        Argument(
            metavar="[SUITE]...",
            help="Suites to add to sst, skeleton, composition, entries and domains: "
            "feedback, opinions, everyday or free_text.",
        ),
    ] = None,
    only: Annotated[bool, Option("--only", help="Run only the suites that are named.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    model: options.Model = options.DEFAULT_MODEL,
    device: options.Device = "auto",
    base: options.Base = None,
    no_int8: options.NoInt8 = False,
) -> None:
    """Measure a model's verdicts and trees."""
    from semtree.corpora.reading import Corpora
    from semtree.evaluation import everyday_suites
    from semtree.evaluation.suites import suites_for

    loaded = semtree.load(model, device, base=base, int8=not no_int8)
    usual = suites_for(loaded)
    suites = usual | (everyday_suites.SUITES if isinstance(loaded, semtree.Model) else {})
    figures = {}
    if unknown := set(named or ()) - set(suites):
        raise SemtreeError(
            f"no suite {min(unknown)!r} for {loaded.name}: choose from {', '.join(suites)}"
        )
    for suite in named if only and named else dict.fromkeys([*usual, *(named or ())]):
        for name, value in suites[suite](loaded, Corpora(data), split).items():
            figures[name] = value
            if not as_json:
                print(f"{name:36}{value:6.1f}", flush=True)
    if as_json:
        print(json.dumps(figures, indent=1))
