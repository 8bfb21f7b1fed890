"""The one training loop."""

import time
from pathlib import Path

import torch
from tqdm import tqdm

from semtree import function_words, storage
from semtree.devices import choose_device
from semtree.errors import SemtreeError
from semtree.nn.network import Network
from semtree.nn.vectors import shared_vectors
from semtree.nn.weights import read_weights, save_network
from semtree.training.checkpoint import Checkpoint
from semtree.training.corpora import Corpora
from semtree.training.development import Development
from semtree.training.distillation import Teacher
from semtree.training.examples import Example
from semtree.training.losses import Objective
from semtree.training.prior import fit_prior
from semtree.training.recipe import Recipe
from semtree.training.schedule import Batch, plan, rate_factor
from semtree.training.sources import load_sources
from semtree.training.word_roles import guided_roles, paper_roles

CHECKPOINT = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 30.0
_RULE_RATE = 5  # the few scalar weights have far to go, so they learn this much faster


def train(
    recipe: Recipe, data: Path, output: Path, device: str = "auto", base: str | None = None
) -> storage.Manifest:
    """Train a model into the folder `output`, resuming the run that it holds, if any."""
    if (output / storage.SETTINGS).exists():
        raise SemtreeError(f"{output} already holds a model; choose another --output")
    corpora, guided = Corpora(data), recipe.lexicon == "guided"
    needs_roles = recipe.losses.roles or recipe.network.word_prior
    roles = guided_roles(corpora) if guided else paper_roles() if needs_roles else {}
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SemtreeError(f"cannot make the folder {output}: {error.strerror}") from error
    teacher = Teacher(recipe.teacher, device, base, output)
    sources, development = load_sources(recipe, corpora, roles, teacher)
    torch.manual_seed(recipe.seed)
    words = function_words.GUIDED if guided else function_words.PAPER
    network = Network(recipe.network, words, base).to(choose_device(device))
    if recipe.start_from:
        _copy_weights(storage.locate(recipe.start_from), network)
    run = Checkpoint(output / CHECKPOINT, recipe, network, _optimizer(network, recipe))
    if run.path.exists():
        run.restore()
    elif network.prior:
        fit_prior(network.prior, roles)
    _run(run, Objective(recipe.losses, roles), plan(sources, recipe), development)

    network.load_state_dict(run.best, strict=False)
    Development(network, development).calibrate()
    manifest = storage.Manifest(
        name=recipe.name,
        description=recipe.description,
        network=recipe.network,
        vectors=shared_vectors().fingerprint if recipe.network.reads_vectors else None,
        function_words=words,
        training={
            "recipe": recipe.model_dump(mode="json", exclude={"name", "description", "network"}),
            "dev_accuracy": run.progress.dev_accuracy,
            "seconds": round(run.progress.seconds),
        },
    )
    save_network(output, network, manifest)
    run.path.unlink()
    return manifest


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


def _optimizer(network: Network, recipe: Recipe) -> torch.optim.Optimizer:
    encoder = [weight for weight in network.encoder.parameters() if weight.requires_grad]
    scalars = [network.binary, network.unary, *network.pooling.parameters()]
    groups = [
        {"params": encoder, "peak": recipe.learning_rate},
        {"params": list(network.heads.parameters()), "peak": recipe.head_learning_rate},
        {"params": scalars, "peak": _RULE_RATE * recipe.head_learning_rate, "weight_decay": 0.0},
    ]
    return torch.optim.AdamW(groups, weight_decay=recipe.weight_decay, fused=True)


def _run(
    run: Checkpoint, objective: Objective, epochs: list[list[Batch]], development: list[Example]
) -> None:
    network, progress = run.network, run.progress
    steps = [(batch, batch is epoch[-1]) for epoch in epochs for batch in epoch]
    saved = time.monotonic()
    bar = tqdm(steps[progress.step :], run.recipe.name, len(steps), initial=progress.step)
    for batch, ends_epoch in bar:
        torch.manual_seed(run.recipe.seed * 1_000_003 + progress.step)
        for group in run.optimizer.param_groups:
            group["lr"] = group["peak"] * rate_factor(progress.step, len(steps), run.recipe.warm_up)
        run.optimizer.zero_grad()
        objective(network.train(), batch).backward()
        if not torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite():
            raise SemtreeError("training diverged; lower the learning rates")
        run.optimizer.step()
        progress.step += 1
        if ends_epoch:
            progress.dev_accuracy.append(round(Development(network, development).accuracy(), 2))
            bar.set_postfix(epoch=len(progress.dev_accuracy), dev=progress.dev_accuracy[-1])
            if progress.dev_accuracy[-1] == max(progress.dev_accuracy):
                run.best = {name: w.clone() for name, w in network.own_weights().items()}
        if ends_epoch or time.monotonic() - saved > CHECKPOINT_SECONDS:
            progress.seconds += time.monotonic() - saved
            saved = time.monotonic()
            run.save()
