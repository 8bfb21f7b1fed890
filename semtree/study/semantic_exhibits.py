"""What the runs of the semantic-tree models show."""

import math
from collections.abc import Callable
from functools import partial
from itertools import permutations, product
from statistics import fmean

import pandas as pd

from semtree.corpora.reading import AMAZON_DOMAINS, MR_FOLDS
from semtree.render.numbers import signed
from semtree.study import plots
from semtree.study.evidence import PUBLISHED, Evidence, Group, Z, paired
from semtree.study.exhibit import (
    SIGNIFICANT,
    Exhibit,
    Panels,
    Row,
    by_points,
    closeness,
    listed,
    scored,
    significance,
)
from semtree.study.semantic_runs import DIFFERENCES, FAITHFULNESS, LEFT_OUT, PROBES

ENCODERS = {"bilstm": "BiLSTM", "bert": "BERT"}
_ABLATIONS = {
    "plain": "Plain encoder",
    "grammar": "+ grammar",
    "roles": "+ grammar + L_pos",
    "structure": "+ grammar + L_str",
    "full": "+ grammar + both",
}
_DATASETS = {"sst2-s": "SST2-S", "sst2-p": "SST2-P", "mr": "MR"}
_OPERATORS = ("negation", "contrast_but", "concession_although", "irrealis")


def sweep(evidence: Evidence) -> list[tuple[str, float, Group]]:
    """Return the encoder, the weight of L_str and the runs of each point of the curve."""
    points = [
        (name, group.runs[0].settings["losses"]["structure"], group)
        for encoder, name in ENCODERS.items()
        for variant in evidence.variants(encoder, "sst2-s")
        if variant in ("roles", "full") or variant.startswith("weight-")
        for group in [evidence.group(encoder, "sst2-s", variant)]
    ]
    return sorted(points, key=lambda point: (point[0] == "BERT", point[1]))


def curve(evidence: Evidence) -> Exhibit | None:
    if not (points := sweep(evidence)):
        return None
    table = pd.DataFrame(
        {"Encoder": name, "Weight": weight}
        | scored(group)
        | {
            "Accuracy SD": group.spread("accuracy"),
            "Tree F1": group.mean("tree_f1"),
            "Tree F1 SD": group.spread("tree_f1"),
            "Published tree F1": group.published("tree_f1"),
        }
        for name, weight, group in points
    )
    ranges = (
        f"{name}'s tree F1 goes from {part['Tree F1'].min():.0f} to {part['Tree F1'].max():.0f} "
        f"while its accuracy stays between {part['Accuracy'].min():.1f} "
        f"and {part['Accuracy'].max():.1f}"
        for name, part in table.groupby("Encoder", sort=False)
    )
    known = PUBLISHED["tree_f1"]
    marks = {"Right-branching": known["trivial"], "Ceiling": known["ceiling"]}
    sentence = f"As the weight of the structure loss changes, {', and '.join(ranges)}."
    chart = partial(plots.curve, marks=marks)
    return Exhibit("Accuracy against tree F1 (Figure 3)", table, sentence, chart)


def _against(evidence: Evidence, model: str, dataset: str, variant: str, baseline: str) -> Row:
    """The usual columns for one variant of a model, with its gain over another."""
    return scored(evidence.group(model, dataset, variant), evidence.group(model, dataset, baseline))


def _tree_f1(group: Group) -> Row:
    return {"Tree F1": group.mean("tree_f1"), "Tree F1 ±": Z * group.mean("tree_f1_error")}


def _by_authors_protocol(group: Group) -> Row:
    """MR's accuracy at the best check on the test fold, if each of the runs recorded it."""
    found = group.values("accuracy_chosen_on_test")
    return {"Authors' protocol": fmean(found) if 0 < len(found) == len(group.runs) else math.nan}


def ablations(evidence: Evidence) -> Exhibit:
    table = pd.DataFrame(
        {"Encoder": name, "Model": title}
        | _against(evidence, encoder, "sst2-s", variant, "plain")
        | _tree_f1(group := evidence.group(encoder, "sst2-s", variant))
        | {"Published tree F1": group.published("tree_f1")}
        for (encoder, name), (variant, title) in product(ENCODERS.items(), _ABLATIONS.items())
    )
    sentence = f"On SST2-S, {significance(table, 'the plain encoder')}, and {closeness(table, 1)}."
    return Exhibit("Ablations (Table 4)", table, sentence, plots.dots("Model", "Encoder"))


def grammars(evidence: Evidence) -> Exhibit:
    table = pd.DataFrame(
        {"Encoder": name, "Grammar": title} | _against(evidence, encoder, "sst2-s", variant, "glue")
        for encoder, name in ENCODERS.items()
        for variant, title in (("glue", "Glue"), ("full", "Sentiment"))
    )
    gains = (
        f"{by_points(row.Gain)} for {row.Encoder} "
        f"({'' if row.p < SIGNIFICANT else 'not '}significant)"
        for row in table.dropna(subset="p").itertuples()
    )
    sentence = f"The sentiment grammar differs from glue {listed(gains)}."
    return Exhibit("Grammars (Table 5)", table, sentence, plots.dots("Grammar", "Encoder"))


def benchmarks(evidence: Evidence) -> Exhibit:
    table = pd.DataFrame(
        {"Data": data, "Model": name + suffix}
        | _against(evidence, encoder, dataset, variant, "plain")
        | _by_authors_protocol(evidence.group(encoder, dataset, variant))
        for (dataset, data), (encoder, name) in product(_DATASETS.items(), ENCODERS.items())
        for variant, suffix in (("plain", ""), ("full", "+SCM"))
    )
    tested = significance(table, "the plain encoder")
    sentence = f"Across the benchmarks, {tested}, and {closeness(table, 1)}."
    return Exhibit("Benchmarks (Table 2)", table, sentence, plots.dots("Model", "Data"))


def fine_tuning(evidence: Evidence) -> Exhibit | None:
    """Each run is set against the usual one with adapters, on the same test examples."""
    variants = ("tuned-plain", "plain", "BERT"), ("tuned", "full", "BERT+SCM")
    table = pd.DataFrame(
        {"Data": _DATASETS[dataset], "Model": title}
        | _against(evidence, "bert", dataset, variant, usual)
        | {"Published": evidence.group("bert", dataset, usual).published()}
        | {"SD": group.spread("accuracy")}
        | _by_authors_protocol(group)
        for dataset in ("sst2-s", "mr")
        for variant, usual, title in variants
        if (group := evidence.group("bert", dataset, variant)).runs
    )
    if table.empty:
        return None
    sentence = f"With all of BERT trained, {significance(table, 'adapters')}."
    if len(sst := table[table["Data"] == _DATASETS["sst2-s"]]):
        sentence += f" On SST2-S, {closeness(sst, 1)}."
    if len(mr := table.dropna(subset="Authors' protocol")):
        gain = (mr["Authors' protocol"] - mr["Accuracy"]).mean()
        sentence += (
            f" MR is measured on {mr['Runs'].max()} of the {MR_FOLDS} folds whose mean was "
            "published. The authors' protocol chooses the checkpoint on the test fold, which "
            f"changes the figure {by_points(gain)}."
        )
    return Exhibit("All of BERT fine-tuned", table, sentence)


def differences(evidence: Evidence) -> Exhibit | None:
    usual = evidence.group("bilstm", "sst2-s")
    titles = {"full": "Ours"} | {variant: title for variant, (title, _) in DIFFERENCES.items()}
    table = pd.DataFrame(
        {"Change": title, "Development": group.mean("accuracy", "dev")}
        | scored(group, usual)
        | {"Published": usual.published()}
        for variant, title in titles.items()
        if (group := evidence.group("bilstm", "sst2-s", variant)).runs
    )
    if len(table) < 2:
        return None
    best = table.loc[table["Development"].idxmax()]
    sentence = (
        f"With one difference from the paper undone at a time, {significance(table, 'our set-up')}"
        f". The best on the development part is “{best['Change']}”, which scores "
        f"{best['Accuracy']:.1f} against the published {best['Published']:.1f}."
    )
    return Exhibit("BiLSTM+SCM on SST2-S, nearer to the paper", table, sentence)


def probes(evidence: Evidence) -> Exhibit | None:
    table = pd.DataFrame(
        {"Data": _DATASETS[p.dataset], "Encoder": ENCODERS[p.encoder], "Change": p.title}
        | scored(group, usual := evidence.group(p.encoder, p.dataset, "plain"))
        | {"Published": usual.published()}
        for p in PROBES
        if (group := evidence.group(p.encoder, p.dataset, p.variant)).runs
    )
    if table.empty:
        return None
    tested = significance(table, "the usual plain encoder")
    sentence = f"After a step towards the paper's set-up, {tested}, and {closeness(table, 1)}."
    return Exhibit("Closer to the paper's set-up", table, sentence)


def domains(evidence: Evidence) -> Exhibit:
    rows: list[Row] = []
    summaries = []
    for at, (encoder, name) in enumerate(ENCODERS.items()):
        pairs = []
        for source, target in permutations(AMAZON_DOMAINS, 2):
            full = evidence.group(encoder, f"amazon-{source}", "full", target)
            plain = evidence.group(encoder, f"amazon-{source}", "plain", target)
            theirs = PUBLISHED["amazon"][f"{source}.{target}"][2 * at : 2 * at + 2]
            row: Row = {"Encoder": name, "Trained on": source, "Tested on": target}
            row |= {"Plain": plain.accuracy()[0], "Published plain": theirs[0]}
            rows.append(row | scored(full, plain) | {"Published": theirs[1]})
            pairs += [(full, plain)] if full.runs and plain.runs else []
        if pairs:
            published = fmean(row["Published"] - row["Published plain"] for row in rows[-12:])
            summaries.append(
                f"{by_points(paired(pairs)[0])} over {len(pairs)} pairs for {name} "
                f"(published: {signed(published)})"
            )
    sentence = f"Across domains, the composition module changes accuracy {listed(summaries)}."
    key = (
        "Each cell has the points of accuracy that the composition module gains over the plain "
        "encoder: ours in bold, and the paper's in brackets. Blue is a gain, and orange a loss."
    )
    table = pd.DataFrame(rows).drop(columns="Runs")
    return Exhibit("Amazon domains (Table 3)", table, sentence, plots.domain_gains, key)


def rules(evidence: Evidence) -> Exhibit:
    groups = [
        (f"{name}, {data}", evidence.group(encoder, dataset), column)
        for column, (dataset, data) in enumerate((("sst2-s", "SST-2"), ("mr", "MR")))
        for encoder, name in ENCODERS.items()
    ]
    groups.append(("Guided BiLSTM, SST-2", evidence.group("guided", "sst"), 0))
    further = dict.fromkeys(("outweighing", "counterfactual"), (None, None))  # the guided grammar's
    table = pd.DataFrame(
        {"Trees of": title, "Rule": kind}
        | {"Share": group.mean(f"trees_with_{kind}"), "Published": counts[column]}
        for title, group, column in groups
        if group.runs or title == groups[0][0]
        for kind, counts in (PUBLISHED["rules"] | (further if "Guided" in title else {})).items()
    )
    conflict = table[table["Rule"] == "conflict"].dropna()
    shares = (f"in {row['Share']:.0f}% ({row['Trees of']})" for _, row in conflict.iterrows())
    sentence = (
        f"The authors found a conflict in {PUBLISHED['rules']['conflict'][0]} of 100 SST-2 "
        f"sentences, and our test trees resolve one {listed(shares)}."
    )
    chart = plots.dots("Rule", "Trees of", value="Share", axis="% of sentences")
    return Exhibit("How often each rule acts (Table 1)", table, sentence, chart)


def ingredients(evidence: Evidence) -> Exhibit:
    full = evidence.group("guided", "sst")

    def row(variant: str) -> dict[str, object]:
        group = evidence.group("guided", "sst", variant)
        usual = scored(group, full)
        left_out = "nothing" if variant == "full" else variant.removeprefix("no-")
        return {
            "Left out": left_out.replace("-", " "),
            "Accuracy": usual["Accuracy"],
            "Accuracy ±": usual["±"],
            "Gain": usual["Gain"],
            "p": usual["p"],
            **_tree_f1(group),
            "Phrase agreement": group.mean("phrase_agreement"),
            "Word agreement": group.mean("word_agreement"),
            "Rule use": fmean(group.mean(f"rule_use_{kind}", "dev") for kind in _OPERATORS),
        }

    table = pd.DataFrame(map(row, LEFT_OUT))
    columns = ("Accuracy", "Tree F1", "Phrase agreement", "Word agreement", "Rule use")
    done = table.dropna(subset="Rule use").set_index("Left out").drop("nothing", errors="ignore")
    worst = (
        f"{name[0].lower()}{name[1:]} is lowest without {done[name].idxmin()}"
        for name in (columns[1:] if len(done) else ())
    )
    sentence = f"Of the {len(done)} ingredients tried, {listed(worst)}."
    chart = partial(plots.measures, label="Left out", columns=columns)
    return Exhibit("The guided recipe, with each ingredient left out", table, sentence, chart)


def learning(evidence: Evidence) -> Exhibit | None:
    rows = []
    for (encoder, name), (variant, title) in product(ENCODERS.items(), _ABLATIONS.items()):
        runs = evidence.group(encoder, "sst2-s", variant).runs
        for at, values in enumerate(zip(*(run.curve for run in runs), strict=False), 1):
            place = {"Encoder": name, "Model": title, "Epoch": at / runs[0].settings["checks"]}
            rows.append(place | {"Development accuracy": fmean(values)})
    if not rows:
        return None
    table = pd.DataFrame(rows)
    means = table.groupby(["Encoder", "Epoch"], sort=False)["Development accuracy"].mean()
    gains = (
        f"{by_points(part.iloc[-1] - part.iloc[-2])} for {name}"
        for name, part in means.groupby("Encoder", sort=False)
        if len(part) > 1
    )
    sentence = f"Between the last two checks on SST2-S, the mean curve moves {listed(gains)}."
    chart = partial(
        plots.lines, x="Epoch", y="Development accuracy", series="Model", panel="Encoder"
    )
    return Exhibit("Learning curves", table, sentence, chart)


def faithfulness(evidence: Evidence) -> Exhibit | None:
    rows, summaries = [], []
    for model in FAITHFULNESS:
        for run in evidence.group(model, "sst2", "faithfulness").runs[:1]:
            found = run.details["methods"]
            for method, own in found.items():
                row: Row = {"Ranking": f"{method} ({model})"}
                for name in ("comprehensiveness", "sufficiency"):
                    row[name.capitalize()] = own[name]
                    row[f"{name.capitalize()} ±"] = Z * own[f"{name}_error"]
                p_value = math.nan if method == "SHAP" else own["p"]
                rows.append(row | {"Milliseconds": own["milliseconds"], "p": p_value})
            once, in_turn, shap = (found[name] for name in ("What-ifs", "What-ifs in turn", "SHAP"))
            summaries.append(
                f"For `{model}`, SHAP's comprehensiveness is {shap['comprehensiveness']:.2f}. "
                f"The exact what-ifs {_beside_shap(once, shap)}, and the what-ifs in turn "
                f"{_beside_shap(in_turn, shap)}."
            )
    if not rows:
        return None
    key = (
        "Each method ranks a sentence's words. Comprehensiveness is how far the verdict's "
        "probability falls without the top words, and sufficiency how far it falls with only "
        "those. “What-ifs” is the tab “Which words matter” on Explain; “in turn” asks again after "
        "making the top words neutral."
    )
    table, sentence = pd.DataFrame(rows), " ".join(summaries)
    return Exhibit("Is the explanation faithful?", table, sentence, _faithfulness_chart, key)


def _beside_shap(method: dict[str, float], shap: dict[str, float]) -> str:
    share = shap["milliseconds"] / method["milliseconds"]
    return f"reach {method['comprehensiveness']:.2f} at {share:,.0f} times its speed"


def _faithfulness_chart(table: pd.DataFrame) -> Panels:
    panels = plots.measures(table, "Ranking", ("Comprehensiveness", "Sufficiency", "Milliseconds"))
    panels["Comprehensiveness"].update_xaxes(title="higher is better")
    panels["Sufficiency"].update_xaxes(title="lower is better")
    panels["Milliseconds"].update_xaxes(title="for a sentence", type="log", dtick=1)
    return panels


SECTIONS: dict[str, tuple[Callable[[Evidence], Exhibit | None], ...]] = {
    "Accuracy and trees": (curve,),
    "Ablations": (ablations, grammars, ingredients),
    "Benchmarks": (benchmarks, fine_tuning, differences, probes, learning),
    "Domains": (domains,),
    "Rules": (rules,),
    "Faithfulness": (faithfulness,),
}
