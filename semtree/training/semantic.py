"""Train a semantic-tree model from a recipe."""

import random
from functools import partial
from pathlib import Path
from typing import Any

import torch

from semtree import function_words, storage
from semtree.devices import choose_device
from semtree.errors import SemtreeError
from semtree.nn.network import Network
from semtree.nn.vectors import shared_vectors
from semtree.nn.weights import read_weights, save_network
from semtree.training import datasets, loop
from semtree.training.corpora import Corpora
from semtree.training.development import Development
from semtree.training.distillation import Teacher
from semtree.training.losses import Objective
from semtree.training.prior import fit_prior
from semtree.training.recipe import Recipe
from semtree.training.schedule import batched, mean_length, plan
from semtree.training.sources import load_sources
from semtree.training.word_roles import guided_roles, paper_roles

_RULE_RATE = 5  # the few scalar weights have far to go, so they learn this much faster


def train(
    recipe: Recipe, data: Path, output: Path, device: str = "auto", base: str | None = None
) -> storage.Manifest:
    """Train a model into the folder `output`, resuming the run that it holds, if any."""
    network, record = fit_network(recipe, Corpora(data), output, device, base)
    manifest = storage.Manifest(
        name=recipe.name,
        description=recipe.description,
        network=recipe.network,
        vectors=shared_vectors().fingerprint if recipe.network.reads_vectors else None,
        function_words=network.function_words,
        training=record,
    )
    save_network(output, network, manifest)
    loop.finish(output)
    return manifest


def fit_network(
    recipe: Recipe,
    corpora: Corpora,
    output: Path,
    device: str,
    base: str | None,
    architecture: type[Network] = Network,
) -> tuple[Network, dict[str, Any]]:
    """Return the trained network and the record of its run. `output` holds the checkpoint."""
    guided = recipe.lexicon == "guided"
    needs_roles = recipe.losses.roles or recipe.network.word_prior
    roles = guided_roles(corpora) if guided else paper_roles() if needs_roles else {}
    loop.prepare(output)
    if recipe.dataset:
        splits = datasets.load(recipe.dataset, corpora)
        examples, development = splits.train, splits.dev
        if recipe.losses.structure:
            examples = datasets.with_skeletons(examples, device)
        rng = random.Random(recipe.seed)
        epochs = [
            batched(examples, recipe.batch_size, mean_length, rng) for _ in range(recipe.epochs)
        ]
    else:
        teacher = Teacher(recipe.teacher, device, base, output)
        sources, development = load_sources(recipe, corpora, roles, teacher)
        epochs = plan(sources, recipe)
    torch.manual_seed(recipe.seed)
    words = function_words.GUIDED if guided else function_words.PAPER
    network = architecture(recipe.network, words, base).to(choose_device(device))
    if network.prior and not (output / loop.CHECKPOINT).exists():
        fit_prior(network.prior, roles)
    if recipe.start_from:
        _copy_weights(storage.locate(recipe.start_from), network)
    if recipe.int8:
        network.encoder.use_int8(training=True)
    objective = Objective(recipe, roles)
    task = loop.Task(
        network,
        rates(network, recipe),
        loss=partial(objective, network),
        judge=lambda: Development(network, development).accuracy(),
        before_step=objective.decay,
    )
    record = loop.fit(task, recipe, epochs, output)
    Development(network, development).calibrate()
    return network, record


def _copy_weights(folder: Path, network: Network) -> None:
    own = network.own_weights()
    fitting = {
        name: weight
        for name, weight in read_weights(folder).items()
        if name in own and own[name].shape == weight.shape and name != "pooling.calibration"
    }
    if not any(name.startswith("encoder.") for name in fitting):
        raise SemtreeError(f"start_from: the encoder of {folder} does not fit the recipe's")
    network.load_state_dict(fitting, strict=False)


def rates(network: Network, recipe: Recipe) -> list[loop.Rate]:
    encoder = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    scalars = [network.binary, network.unary, *network.pooling.parameters()]
    return [
        loop.Rate(encoder, recipe.learning_rate, recipe.weight_decay),
        loop.Rate(list(network.heads.parameters()), recipe.head_learning_rate, recipe.weight_decay),
        loop.Rate(scalars, _RULE_RATE * recipe.head_learning_rate, 0.0),
    ]
