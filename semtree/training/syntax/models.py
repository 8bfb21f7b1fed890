"""Train a syntax model from a recipe."""

import random
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from semtree import store
from semtree.corpora.reading import Corpora
from semtree.evaluation.metrics import percent
from semtree.models.syntax.networks import SequentialNetwork, SyntaxNetwork, TreeNetwork, build
from semtree.models.syntax.trees import commonest_tags
from semtree.nn.encoders.vectors import shared_vectors
from semtree.nn.runtime.batching import by_length
from semtree.nn.runtime.devices import choose_device
from semtree.nn.weights import save_network
from semtree.training.recipe import SyntaxRecipe
from semtree.training.run import loop
from semtree.training.run.batches import batched
from semtree.training.syntax import examples as syntax_data
from semtree.training.syntax.examples import UNLABELLED, LabelledTree, Phrase

_TABLE_RATE = 5  # a row of a table is seldom used, so it learns this much faster


def train_syntax(
    recipe: SyntaxRecipe, data: Path, output: Path, device: str = "auto"
) -> store.SyntaxManifest:
    """Train into the folder `output`, resuming the run that it holds, if any."""
    network, manifest = fit_network(recipe, Corpora(data), output, device)
    save_network(output, network, manifest)
    loop.finish(output)
    return manifest


def fit_network(
    recipe: SyntaxRecipe, corpora: Corpora, output: Path, device: str
) -> tuple[SyntaxNetwork, store.SyntaxManifest]:
    loop.prepare(output)
    splits = syntax_data.load(recipe.dataset, corpora, device)
    tags = commonest_tags(example.tree for example in splits.train)
    torch.manual_seed(recipe.seed)
    network = build(recipe.network, splits.classes, tags).to(choose_device(device))
    rng = random.Random(recipe.seed)
    epochs: Sequence[Sequence[list[Any]]]
    if isinstance(network, TreeNetwork):
        loss = partial(_tree_loss, network, recipe.width_power)
        epochs = [
            batched(splits.train, recipe.batch_size, lambda e: len(e.labels), rng)
            for _ in range(recipe.epochs)
        ]
    else:
        # MR holds SST's sentences, so SST's word labels would leak into its test folds.
        with_sst = recipe.dataset.startswith("sst")
        polar = syntax_data.strengths(corpora, with_sst=with_sst) if network.regularisers else {}
        loss = partial(_sequence_loss, network, polar)
        epochs = _phrase_epochs(splits.train, recipe, rng)

    def validate() -> float:
        return percent(hits(root_probabilities(network, splits.dev), splits.dev))

    task = loop.Task[Any](network, _rates(network, recipe), loss, validate)
    return network, store.SyntaxManifest(
        name=recipe.name,
        description=recipe.description,
        network=recipe.network,
        vectors=shared_vectors().fingerprint,
        classes=splits.classes,
        tags=tags if isinstance(network, TreeNetwork) else (),
        training=loop.fit(task, recipe, epochs, output),
    )


@torch.no_grad()
def root_probabilities(network: SyntaxNetwork, examples: Sequence[LabelledTree]) -> Tensor:
    """Return [example, class]."""
    batches, found = by_length([len(example.tree.forms) for example in examples]), []
    for rows in batches:
        trees = [examples[row].tree for row in rows]
        if isinstance(network, TreeNetwork):
            roots = torch.tensor([len(tree.spans) for tree in trees]).cumsum(0) - 1
            found.append(network(trees).logits[roots])
        else:
            found.append(network([tree.forms for tree in trees]).logits)
    order = torch.tensor([row for rows in batches for row in rows]).argsort()
    return torch.cat(found).softmax(-1).cpu()[order]


def hits(probabilities: Tensor, examples: Sequence[LabelledTree]) -> list[bool]:
    pairs = zip(probabilities.argmax(-1).tolist(), examples, strict=True)
    return [found == example.labels[-1] for found, example in pairs]


def _rates(network: SyntaxNetwork, recipe: SyntaxRecipe) -> list[loop.ParameterGroup]:
    tables = [network.words.learned]
    tables += [m.weight for m in network.modules() if isinstance(m, torch.nn.Embedding)]  # type: ignore[misc]
    if isinstance(network, SequentialNetwork) and network.regularisers:
        tables += network.regularisers.parameters()
    others = [w for w in network.parameters() if not any(w is table for table in tables)]
    return [
        loop.ParameterGroup(others, recipe.learning_rate, recipe.weight_decay),
        loop.ParameterGroup(tables[1:], _TABLE_RATE * recipe.learning_rate, 0.0),
        loop.ParameterGroup(tables[:1], recipe.word_learning_rate, 0.0),
    ]


def _tree_loss(network: TreeNetwork, power: float, batch: Sequence[LabelledTree]) -> Tensor:
    logits = network([example.tree for example in batch]).logits
    labels = torch.tensor([label for example in batch for label in example.labels])
    widths = torch.tensor([end - start for example in batch for start, end in example.tree.spans])
    weights = (widths**power * (labels != UNLABELLED)).to(logits.device)
    losses = cross_entropy(logits, labels.to(logits.device), reduction="none")
    return losses @ weights / weights.sum()


def _sequence_loss(
    network: SequentialNetwork, strengths: Mapping[str, int], batch: Sequence[Phrase]
) -> Tensor:
    sentences = [phrase.forms for phrase in batch]
    last, readers = network(sentences)
    labels = torch.tensor([phrase.label for phrase in batch], device=last.device)
    # Each reader must judge well alone too, or its steps would mean nothing.
    alone = cross_entropy(last.flatten(0, 1), labels.repeat(len(last)))
    loss = (alone + cross_entropy(last.mean(0), labels)) / 2
    if regularisers := network.regularisers:
        weight = regularisers.settings.regulariser_weight
        return loss + weight * regularisers(readers, sentences, strengths)
    return loss


def _phrase_epochs(
    examples: Sequence[LabelledTree], recipe: SyntaxRecipe, rng: random.Random
) -> list[list[list[Phrase]]]:
    """Each epoch has every sentence, and the next share of the phrases."""
    sentences = [Phrase(tree.forms, labels[-1]) for tree, labels in examples]
    phrases = syntax_data.inner_phrases(examples)
    rng.shuffle(phrases)
    count = round(recipe.phrase_share * len(phrases))
    endless = cycle(phrases)
    epochs = (sentences + list(islice(endless, count)) for _ in range(recipe.epochs))
    return [batched(own, recipe.batch_size, lambda p: len(p.forms), rng) for own in epochs]
