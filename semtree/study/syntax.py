"""Train and measure one run of a syntax model."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import torch

from semtree.corpora.reading import Corpora
from semtree.evaluation.metrics import percent
from semtree.models.syntax.networks import SyntaxNetwork, TreeNetwork
from semtree.models.syntax.regularisers import INTENSIFIERS, NEGATORS
from semtree.models.syntax.trees import TaggedTree
from semtree.study.results import Answers, Findings
from semtree.training.recipe import SyntaxRecipe
from semtree.training.syntax import examples as syntax_data
from semtree.training.syntax.examples import LabelledTree
from semtree.training.syntax.models import fit_network, hits, root_probabilities

_NOT_COMPOSITION = ("words.", "cell.leaf.", "classifier")
_NEAREST = 5


def measure(
    recipe: SyntaxRecipe, corpora: Corpora, work: Path, device: str
) -> tuple[Findings, float]:
    """Return the findings, and the seconds spent on training."""
    network, manifest = fit_network(recipe, corpora, work, device)
    splits = syntax_data.load(recipe.dataset, corpora, device)
    curve = manifest.training["dev_accuracy"]
    found = root_probabilities(network, splits.test)
    right = hits(found, splits.test)
    dev, test, answers = {"accuracy": max(curve)}, {"accuracy": percent(right)}, {"test": right}
    if splits.classes == 5:
        answers["sst2"] = _two_way(found, splits.test)
        test["sst2_accuracy"] = percent(answers["sst2"])
        on_dev = _two_way(root_probabilities(network, splits.dev), splits.dev)
        dev["sst2_accuracy"] = round(percent(on_dev), 2)
    for name, words in (("negation", set(NEGATORS)), ("intensity", set(INTENSIFIERS))):
        pairs = zip(right, splits.test, strict=True)
        test[f"{name}_accuracy"] = percent(hit for hit, e in pairs if words & set(e.tree.forms))
    details: dict[str, Any] = {"parameters": _parameters(network)}
    if isinstance(network, TreeNetwork) and recipe.dataset == "sst5-p":
        details["nearest_tags"] = _nearest_tags(network)
        details["tag_importance"] = _tag_importance(network, [e.tree for e in splits.dev])
    findings = Findings(
        curve=curve,
        dev=dev,
        test={name: round(value, 2) for name, value in test.items()},
        answers={name: Answers.of(own) for name, own in answers.items()},
        details=details,
    )
    return findings, manifest.training["seconds"]


def _two_way(probabilities: torch.Tensor, examples: Sequence[LabelledTree]) -> list[bool]:
    """SST-2: on a polar sentence, the two classes of its side outweigh those of the other."""
    positive = (probabilities[:, 3:].sum(1) > probabilities[:, :2].sum(1)).tolist()
    labels = (example.labels[-1] for example in examples)
    return [said == (label > 2) for said, label in zip(positive, labels, strict=True) if label != 2]


def _parameters(network: SyntaxNetwork) -> int:
    """As the slides count them: without words, leaves and the classifier."""
    weights = network.named_parameters()
    return sum(weight.numel() for name, weight in weights if not name.startswith(_NOT_COMPOSITION))


def _nearest_tags(network: TreeNetwork) -> dict[str, list[str]]:
    """By the cosine of their embeddings."""
    if not network.cell.embedding:
        return {}
    tags = list(network.tags)
    unit = torch.nn.functional.normalize(network.cell.embedding.weight.detach())
    nearest = (unit @ unit.T).fill_diagonal_(-2).topk(min(_NEAREST, len(tags) - 1)).indices.tolist()
    return {tag: [tags[at] for at in row] for tag, row in zip(tags, nearest, strict=True)}


@torch.no_grad()
def _tag_importance(network: TreeNetwork, trees: Sequence[TaggedTree]) -> dict[str, float]:
    """The mean forget gate over the children that have each tag."""
    gates, found = network(trees).gates, defaultdict(list)
    if gates.isnan().all():
        return {}
    for tree, own in zip(trees, gates.split([len(tree.spans) for tree in trees]), strict=True):
        words = len(tree.forms)
        children = tree.children[words:].ravel()
        for child, gate in zip(children, own[words:].flatten().tolist(), strict=True):
            found[tree.tags[child]].append(gate)
    return {tag: round(fmean(found[tag]), 3) for tag in network.tags if tag in found}
