"""Train and measure one run of a semantic-tree model, or of its plain encoder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean, stdev

from semtree.core.parse import Parse
from semtree.core.results.comparison import span_f1
from semtree.corpora.reading import Corpora
from semtree.evaluation import suites
from semtree.evaluation.metrics import percent
from semtree.models.semantic.model import Model
from semtree.nn.network import PlainNetwork
from semtree.study.paper_inputs import network_for
from semtree.study.results import Answers, Findings, Tree
from semtree.study.runs import Run
from semtree.training.data import datasets
from semtree.training.recipe import Recipe
from semtree.training.run.development import Development
from semtree.training.run.semantic import fit_network

SHOWCASE = (
    "The plot is slow, but the acting is wonderful.",
    "The film is not bad at all.",
    "Although the songs are charming, the story is a mess.",
    "It could have been a great comedy.",
    "The director never finds a convincing ending.",
    "A warm, funny and beautifully made film.",
    "I liked the first half, but the rest is tedious.",
    "It isn't funny, and it isn't smart.",
    "If the script were better, the cast would shine.",
    "Despite a weak opening, the thriller is never boring.",
    "The camera work in the final scene is stunning.",
    "There is no charm in this loud and pointless sequel.",
)


def measure(
    run: Run, recipe: Recipe, corpora: Corpora, work: Path, device: str, base: str | None
) -> tuple[Findings, float]:
    """Return the findings, and the seconds spent on training."""
    architecture = PlainNetwork if run.plain else partial(network_for, run.variant, corpora)
    splits = datasets.load(recipe.dataset or "sst2-s", corpora)
    watched = splits.tests["test"] if run.dataset.startswith("mr-") else ()
    network, record = fit_network(recipe, corpora, work, device, base, architecture, watched)
    if recipe.int8:
        network.encoder.use_int8(training=False)
    hits = {name: Development(network, examples).hits() for name, examples in splits.tests.items()}
    dev = {"accuracy": max(record["dev_accuracy"])}
    test = {"accuracy": fmean(map(percent, hits.values()))}
    if watched:  # as the paper's authors measure MR
        test["accuracy_chosen_on_test"] = max(record["watched_accuracy"])
    showcase = []
    if not run.plain:
        model = Model(recipe.name, network)
        found = model.explain_many(SHOWCASE)
        showcase = [Tree.of(e.text, e.sentences[0].tree) for e in found]
        if splits.parses:
            dev |= _tree_figures(model, splits.parses["dev"])
            test |= _tree_figures(model, splits.parses["test"])
        if recipe.dataset in (None, "sst2-s") and recipe.network.encoder.kind == "bilstm":
            agreement = suites.sst(model, corpora, "test")
            test |= {name: value for name, value in agreement.items() if "agreement" in name}
        if not recipe.dataset:
            dev |= suites.composition(model, corpora, "dev")
    findings = Findings(
        curve=record["dev_accuracy"],
        dev={name: round(value, 2) for name, value in dev.items()},
        test={name: round(value, 2) for name, value in test.items()},
        answers={name: Answers.of(right) for name, right in hits.items()},
        showcase=showcase,
    )
    return findings, record["seconds"]


def _tree_figures(model: Model, parses: Sequence[Parse]) -> dict[str, float]:
    """Tree F1 with its standard error, and the share of trees in which each kind of rule acts."""
    trees = [e.sentences[0].tree for e in model.explain_many([parse.words for parse in parses])]
    scores = [100 * span_f1(t.by_words(), p.spans) for t, p in zip(trees, parses, strict=True)]
    acting = [{node.rule for node in tree.walk()} for tree in trees]
    kinds = dict.fromkeys(rule.kind for rule in model.rules if len(rule.children) == 2)
    return {"tree_f1": fmean(scores), "tree_f1_error": stdev(scores) / len(scores) ** 0.5} | {
        f"trees_with_{kind}": percent(kind in found for found in acting) for kind in kinds
    }
