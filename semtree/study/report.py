"""The study's results as one Markdown page."""

from collections.abc import Iterator
from importlib.resources import files
from itertools import chain
from string import Template

from semtree.study import semantic_exhibits, syntax_exhibits
from semtree.study.evidence import Evidence
from semtree.study.exhibit import Exhibit
from semtree.study.experiments import declared

_ONLY_IN_THE_APP = (semantic_exhibits.learning, semantic_exhibits.probes, syntax_exhibits.probes)


def progress(evidence: Evidence) -> str:
    """Say how many of the declared runs are finished."""
    finished = {result.name for result in evidence.results}
    names = [run.name for run in declared()]
    done, hours = len(finished & set(names)), sum(r.seconds for r in evidence.results) / 3600
    counted = f"All {done}" if done == len(names) else f"{done} of the {len(names)}"
    return f"{counted} declared runs are finished. They took {hours:.1f} hours of training."


def markdown(evidence: Evidence) -> str:
    parts = {
        name: "\n".join(
            line
            for make in chain.from_iterable(module.SECTIONS.values())
            if make not in _ONLY_IN_THE_APP and (exhibit := make(evidence))
            for line in _lines(exhibit)
        )
        for name, module in (("semantic", semantic_exhibits), ("syntax", syntax_exhibits))
    }
    template = Template((files("semtree.study") / "report.md").read_text("utf-8"))
    return template.substitute(parts, progress=progress(evidence))


def _lines(exhibit: Exhibit) -> Iterator[str]:
    table = exhibit.shown
    yield from (f"### {exhibit.title}", "", exhibit.sentence, "")
    for row in (table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)):
        yield f"| {' | '.join(row)} |"
    yield ""
