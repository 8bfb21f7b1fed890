"""Train a semantic-tree model from a recipe."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import torch

from semtree import store
from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.files import read_grammar, shipped_grammar
from semtree.core.settings import NetworkSettings
from semtree.corpora.reading import Corpora
from semtree.nn.encoders.vectors import shared_vectors
from semtree.nn.network import Network, stored_weights
from semtree.nn.runtime.devices import choose_device
from semtree.nn.weights import copy_fitting, save_network
from semtree.training import processes
from semtree.training.data.examples import Example
from semtree.training.data.sources import load_sources
from semtree.training.data.teacher import Teacher
from semtree.training.data.word_roles import guided_roles, paper_roles
from semtree.training.objectives.losses import Objective
from semtree.training.objectives.rule_bias import rule_offsets
from semtree.training.recipe import Recipe
from semtree.training.run import loop
from semtree.training.run.batches import plan
from semtree.training.run.development import Development
from semtree.training.run.prior import fit_prior
from semtree.training.run.weighing import fit_weighing, rated_reviews
from semtree.util.errors import SemtreeError

_RULE_RATE = 5  # the few scalar weights have far to go, so AdamW moves them this much faster


def train(
    recipe: Recipe, data: Path, output: Path, device: str = "auto", base: str | None = None
) -> store.Manifest:
    """Train a model into the folder `output`, resuming the run that it holds, if any."""
    network, record = fit_network(recipe, Corpora(data), output, device, base)
    manifest = store.Manifest(
        name=recipe.name,
        description=recipe.description,
        network=recipe.network.model_copy(update={"grammar": network.grammar.name}),
        vectors=shared_vectors().fingerprint if recipe.network.reads_vectors else None,
        base=network.encoder.base,
        grammar=network.grammar,
        training=record,
    )
    if processes.is_first():
        save_network(output, network, manifest)
        loop.finish(output)
    return manifest


def fit_network(
    recipe: Recipe,
    corpora: Corpora,
    output: Path,
    device: str,
    base: str | None,
    architecture: Callable[[NetworkSettings, Grammar, str | None], Network] = Network,
    watched: Sequence[Example] = (),
) -> tuple[Network, dict[str, Any]]:
    """Return the trained network and the record of its run. `output` holds the checkpoint.

    The record has each check's accuracy on the `watched` examples, on which nothing is chosen.
    """
    guided, grammar = recipe.lexicon == "guided", grammar_of(recipe)
    needs_roles = recipe.losses.roles or recipe.network.word_prior
    roles = (
        guided_roles(corpora, grammar) if guided else paper_roles(grammar) if needs_roles else {}
    )
    loop.prepare(output)
    teacher = Teacher(recipe.teacher, device, base, output)
    sources, development, held_out = load_sources(recipe, grammar, corpora, roles, teacher)
    epochs = plan(sources, recipe)
    torch.manual_seed(recipe.seed)
    network = architecture(recipe.network, grammar, base).to(choose_device(device))
    if network.prior and not (output / loop.CHECKPOINT).exists():
        fit_prior(network.prior, roles, grammar)
    if recipe.start_from:
        _copy_weights(store.locate(recipe.start_from), network)
    if recipe.int8:
        network.encoder.use_int8(training=True)
    objective = Objective(recipe, grammar, roles)
    task: loop.Task[Example] = loop.Task(
        network,
        rates(network, recipe),
        loss=lambda batch: objective(network, batch),
        validate=lambda: Development(network, development).accuracy(),
        before_step=objective.decay,
        monitor=(lambda: Development(network, watched).accuracy()) if watched else None,
    )
    record = loop.fit(task, recipe, epochs, output)
    bias_rules(network, recipe)
    if recipe.weighed_reviews:
        fit_weighing(network, rated_reviews(corpora, recipe.weighed_reviews, held_out))
    Development(network, development).calibrate(recipe.neutral_share)
    return network, record


@torch.no_grad()
def bias_rules(network: Network, recipe: Recipe) -> None:
    """Add the recipe's bonuses to the scores of the trained rules."""
    unary, binary = rule_offsets(
        network.grammar, expression=recipe.expression_bonus, word=-recipe.opinion_word_cost
    )
    network.unary.add_(unary.to(network.unary))
    network.binary.add_(binary.to(network.binary))


def grammar_of(recipe: Recipe) -> Grammar:
    """The paper's grammars and the extended one take their function words from the `lexicon`."""
    grammar = read_grammar(recipe.network.grammar)
    if recipe.network.grammar not in ("sentiment", "extended", "glue"):
        return grammar
    words = shipped_grammar("extended" if recipe.lexicon == "guided" else "sentiment")
    return grammar.with_words(
        {w: r for w, r in words.listed_roles.items() if r[0] in grammar.roles}
    )


def _copy_weights(folder: Path, network: Network) -> None:
    """Labels and rules keep their weights by name, whatever else the two grammars hold."""
    weights = stored_weights(folder, store.read_manifest(folder, store.Manifest))
    del weights["pooling.calibration"]
    left = copy_fitting(weights, network)
    if left.issuperset(name for name in network.own_weights() if name.startswith("encoder.")):
        raise SemtreeError(f"start_from: the encoder of {folder} does not fit the recipe's")


def rates(network: Network, recipe: Recipe) -> list[loop.ParameterGroup]:
    encoder = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    own = network.heads, network.targets, network.strengths
    heads = [w for head in filter(None, own) for w in head.parameters()]
    scalars = [network.binary, network.unary, *network.pooling.parameters()]
    return [
        loop.ParameterGroup(encoder, recipe.learning_rate, recipe.weight_decay),
        loop.ParameterGroup(heads, recipe.head_learning_rate, recipe.weight_decay),
        loop.ParameterGroup(
            scalars, (1 if recipe.sgd else _RULE_RATE) * recipe.head_learning_rate, 0.0
        ),
    ]
