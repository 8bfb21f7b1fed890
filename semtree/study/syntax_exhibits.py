"""What the runs of the syntax models show."""

import math
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any

import pandas as pd

from semtree.core.syntax_settings import REGULARISERS
from semtree.render.numbers import number, signed
from semtree.study import plots
from semtree.study.evidence import PUBLISHED, Evidence, Group
from semtree.study.exhibit import (
    Exhibit,
    Row,
    by_points,
    closeness,
    listed,
    scored,
    significance,
)
from semtree.study.syntax_runs import MODELS, PROBES, SWEEPS

_TESTS = {"SST-5": ("sst5-p", "test"), "SST-2": ("sst5-p", "sst2"), "MR": ("mr", "test")}
_SEQUENTIAL = ("lstm", "lr-lstm", "bi-lstm", "lr-bi-lstm")
_CLOSE = 1.5  # points of accuracy


def _title(model: str) -> str:
    name, plus, options = model.partition("+")
    return name.upper().replace("TREE", "Tree").replace("BI", "Bi") + plus + options


def _baseline(model: str) -> str:
    """The same network without tags, or without regularisers."""
    if model in _SEQUENTIAL:
        return model.removeprefix("lr-")
    return "tree-lstm" if "lstm" in model else model.rpartition("-")[2]


def _details(evidence: Evidence, model: str, name: str) -> Any:
    runs = evidence.group(model, "sst5-p").runs
    return runs[0].details.get(name, {}) if runs else {}


def accuracies(evidence: Evidence) -> Exhibit:
    table = pd.DataFrame(
        {"Data": data, "Model": _title(model)}
        | scored(
            group := evidence.group(model, dataset, test=test),
            evidence.group(_baseline(model), dataset, test=test),
        )
        | {"SD": group.spread("accuracy" if test == "test" else "sst2_accuracy")}
        for (data, (dataset, test)), model in product(_TESTS.items(), MODELS)
    )
    tested = significance(table, "the same network without them")
    sentence = f"With tags or regularisers, {tested}, and {closeness(table, _CLOSE)}."
    return Exhibit("Accuracy of the syntax models", table, sentence, plots.dots("Model", "Data"))


def probes(evidence: Evidence) -> Exhibit:
    table = pd.DataFrame(
        {"Model": _title(model), "Change": variant.replace("-", " ")}
        | scored(evidence.group(model, "sst5-p", variant), usual := evidence.group(model, "sst5-p"))
        | {"Published": usual.published()}
        for model, variant in PROBES
    )
    gains = (
        f"{by_points(row.Gain)} for {row.Model} with {row.Change}"
        for row in table.dropna().itertuples()
    )
    sentence = f"A step towards the published set-up changes SST-5 accuracy {listed(gains)}."
    return Exhibit("Closer to the published set-up", table, sentence)


def levels(evidence: Evidence) -> Exhibit | None:
    table = pd.DataFrame(
        {"Labels": labels, "Model": _title(model)}
        | scored(evidence.group(model, dataset), evidence.group(_baseline(model), dataset))
        for dataset, labels in (("sst5-p", "Phrases"), ("sst5-s", "Sentences only"))
        for model in _SEQUENTIAL
    )
    means = table.groupby("Labels", sort=False)["Accuracy"].mean()
    if means.isna().any():
        return None
    worth = signed(means.iloc[0] - means.iloc[1])
    tested = significance(table, "the unregularised LSTM")
    sentence = f"On SST-5, phrase labels are worth {worth} points on average, and {tested}."
    return Exhibit("Phrase and sentence level", table, sentence, plots.dots("Model", "Labels"))


def regularisers(evidence: Evidence) -> Exhibit:
    def row(model: str, left_out: str, group: Group) -> Row:
        found: Row = {"Model": _title(model), "Left out": left_out}
        found |= scored(group, evidence.group(model, "sst5-s"))
        for kind in ("negation", "intensity"):
            found[f"With {kind}"] = group.mean(f"{kind}_accuracy")
            found[f"Published with {kind}"] = group.published(f"{kind}_accuracy")
        return found

    table = pd.DataFrame(
        row(model, left_out, group)
        for model in ("lr-lstm", "lr-bi-lstm")
        for left_out, group in (
            ("nothing", evidence.group(model, "sst5-s")),
            *((name, evidence.group(model, "sst5-s", f"no-{name}")) for name in REGULARISERS),
            ("all", evidence.group(_baseline(model), "sst5-s")),
        )
    )
    tested = significance(table, "the full model")
    sentence = f"On SST-5 with sentence labels and regularisers left out, {tested}."
    return Exhibit("Each regulariser left out", table, sentence, plots.dots("Left out", "Model"))


def parameters(evidence: Evidence) -> Exhibit:
    table = pd.DataFrame(
        {
            "Model": _title(model),
            "Parameters": _details(evidence, model, "parameters") or math.nan,
            "Accuracy": (group := evidence.group(model, "sst5-p")).accuracy()[0],
            "Published parameters": count,
            "Published": group.published(),
        }
        for model, count in PUBLISHED["parameters"].items()
    )
    done, sentence = table.dropna().sort_values("Parameters"), "No run is finished."
    if len(done):
        least, best = done.iloc[0], done.loc[done["Accuracy"].idxmax()]
        sentence = (
            f"Our smallest composition, {least['Model']}, scores {least['Accuracy']:.1f} with "
            f"{least['Parameters']:,.0f} parameters; the best of these, {best['Model']}, scores "
            f"{best['Accuracy']:.1f} with {best['Parameters']:,.0f}."
        )
    return Exhibit("Accuracy against parameter count", table, sentence, plots.sizes)


def sweeps(evidence: Evidence) -> Exhibit | None:
    names = {"private_matrices": "Composition functions (k)", "tag_size": "Tag dimension"}
    rows = []
    for model, (setting, _) in SWEEPS.items():
        for variant in evidence.variants(model, "sst5-p"):
            group = evidence.group(model, "sst5-p", variant)
            value = group.runs[0].settings["network"]["encoder"][setting]
            rows.append((names[setting], _title(model), value, *group.accuracy()))
    if not rows:
        return None
    table = pd.DataFrame(rows, columns=["Setting", "Model", "Value", "Accuracy", "±"])
    table = table.sort_values(["Setting", "Model", "Value"], ignore_index=True)
    ranges = table.groupby("Model")["Accuracy"].agg(lambda values: values.max() - values.min())
    sentence = (
        f"No sweep moves SST-5 accuracy by more than {ranges.max():.1f} points, "
        f"while each accuracy is uncertain by ±{table['±'].mean():.1f}."
    )
    chart = partial(plots.lines, x="Value", y="Accuracy", series="Model", panel="Setting")
    return Exhibit("The two sweeps", table, sentence, chart)


def nearest_tags(evidence: Evidence) -> Exhibit | None:
    table = pd.DataFrame(
        {
            "Tag": tag,
            "Model": _title(model),
            "Ours": " ".join(_details(evidence, model, "nearest_tags").get(tag, ())),
            "Published": theirs,
        }
        for tag, lists in PUBLISHED["nearest_tags"].items()
        for model, theirs in zip(("te-rnn", "te-lstm"), lists, strict=True)
    )
    if not all(table["Ours"]):
        return None
    shared = sum(
        len(set(row.Ours.split()) & set(row.Published.split())) for row in table.itertuples()
    )
    sentence = f"By cosine, {shared} of the {5 * len(table)} published neighbours are among ours."
    return Exhibit("Nearest tags", table, sentence)


def tag_importance(evidence: Evidence) -> Exhibit:
    table = pd.DataFrame(
        {
            "Model": _title(model),
            "Tag": tag,
            "Gate": _details(evidence, model, "tag_importance").get(tag, math.nan),
            "Published gate": gates[at],
        }
        for at, model in enumerate(("tw-lstm", "te-lstm"))
        for tag, gates in PUBLISHED["tag_importance"].items()
    )
    agreement = (
        f"at {number(part['Gate'].rank().corr(part['Published gate'].rank()), 2)} for {model}"
        for model, part in table.dropna().groupby("Model", sort=False)
    )
    sentence = (
        "A higher forget gate keeps more of a child, and our ranking of the tags correlates with "
        f"the published one {listed(agreement)}."
    )
    chart = plots.dots("Tag", "Model", "Gate", "Published gate", axis="Mean forget gate")
    return Exhibit("Tag importance", table, sentence, chart)


SECTIONS: dict[str, tuple[Callable[[Evidence], Exhibit | None], ...]] = {
    "Results": (accuracies, probes),
    "Tags": (tag_importance, nearest_tags),
    "Size and sweeps": (parameters, sweeps),
    "Regularisers": (levels, regularisers),
}
