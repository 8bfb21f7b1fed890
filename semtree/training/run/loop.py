"""The one training loop."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import torch
from torch import Tensor, nn
from tqdm import tqdm

from semtree import store
from semtree.nn.weights import StoredModule
from semtree.training import processes
from semtree.training.recipe import Schedule
from semtree.training.run.batches import rate_factors
from semtree.training.run.checkpoint import Checkpoint
from semtree.util.errors import SemtreeError
from semtree.util.files import make_folder

CHECKPOINT = "checkpoint.safetensors"
CHECKPOINT_SECONDS = 30.0
_MANY_WEIGHTS = 20_000_000  # with more, a checkpoint is slow to write, and so is written rarely
_RARE_CHECKPOINT_SECONDS = 600.0

T = TypeVar("T")


class ParameterGroup(NamedTuple):
    """Weights with one peak learning rate and one weight decay."""

    params: list[nn.Parameter]
    peak: float
    weight_decay: float


@dataclass(frozen=True)
class Task(Generic[T]):
    network: StoredModule
    rates: Sequence[ParameterGroup]
    loss: Callable[[list[T]], Tensor]
    validate: Callable[[], float]  # a percentage on the development set
    before_step: Callable[[float], None] = lambda _: None  # is told the share of steps done
    monitor: Callable[[], float] | None = None  # a percentage that is recorded, and chooses nothing


def prepare(output: Path) -> None:
    if (output / store.SETTINGS).exists():
        raise SemtreeError(f"{output} already holds a model; choose another --output")
    make_folder(output)


def fit(
    task: Task[T], schedule: Schedule, epochs: Sequence[Sequence[list[T]]], output: Path
) -> dict[str, Any]:
    """Leave the network with its best check's weights, and return a record of the run."""
    network = task.network
    groups = [rate._asdict() for rate in task.rates]
    optimizer = (
        torch.optim.SGD(groups, momentum=0.9)
        if schedule.sgd
        else torch.optim.AdamW(groups, fused=True)
    )
    run = Checkpoint(output / CHECKPOINT, schedule, network, optimizer)
    if run.path.exists():
        run.restore()
    progress, saved = run.progress, time.monotonic()
    steps = [
        (batch, (at + 1) * schedule.checks // len(epoch) > at * schedule.checks // len(epoch))
        for epoch in epochs
        for at, batch in enumerate(epoch)
    ]
    restarts = schedule.restart > 0 and len(epochs) > 1
    restart = len(steps) - (len(epochs[-1]) if restarts else 0)
    factors = rate_factors(schedule, len(steps), restart)
    bar = tqdm(
        steps[progress.step :],
        schedule.name,
        len(steps),
        initial=progress.step,
        disable=not processes.is_first(),
    )
    trained = [weight for rate in task.rates for weight in rate.params]
    small = sum(weight.numel() for weight in trained) < _MANY_WEIGHTS
    interval = CHECKPOINT_SECONDS if small else _RARE_CHECKPOINT_SECONDS
    network.train()
    for batch, checked in bar:
        if progress.step == restart:
            run.earlier = _copy_of_weights(network)
        torch.manual_seed(schedule.seed * 1_000_003 + progress.step)
        for group in optimizer.param_groups:
            group["lr"] = group["peak"] * factors[progress.step]
        optimizer.zero_grad()
        task.before_step(progress.step / len(steps))
        task.loss(processes.own_share(batch) or batch).backward()
        processes.average_gradients(trained)
        if not nn.utils.clip_grad_norm_(trained, 1.0).isfinite():
            raise SemtreeError("training diverged; lower the learning rates")
        optimizer.step()
        progress.step += 1
        if restarts and progress.step == len(steps):
            average_weights(network, run.earlier)
        if checked and (not restarts or progress.step == len(steps)):  # only the mean is kept
            network.eval()
            progress.dev_accuracy.append(round(task.validate(), 2))
            if task.monitor:
                progress.watched_accuracy.append(round(task.monitor(), 2))
            network.train()
            bar.set_postfix(dev=progress.dev_accuracy[-1])
            if progress.dev_accuracy[-1] == max(progress.dev_accuracy):
                run.best = _copy_of_weights(network)
        if (checked and small) or time.monotonic() - saved > interval:
            progress.seconds += time.monotonic() - saved
            saved = time.monotonic()
            if processes.is_first():
                run.save()
    network.eval().load_state_dict(run.best, strict=False)
    return {
        "recipe": schedule.model_dump(mode="json", exclude={"name", "description", "network"}),
        "dev_accuracy": progress.dev_accuracy,
        "seconds": round(progress.seconds + time.monotonic() - saved),
    } | ({"watched_accuracy": progress.watched_accuracy} if task.monitor else {})


def _copy_of_weights(network: StoredModule) -> dict[str, Tensor]:
    return {name: weight.clone() for name, weight in network.own_weights().items()}


def average_weights(network: StoredModule, others: Mapping[str, Tensor]) -> None:
    """The mean of two stages of a run does better on new domains than either of them."""
    for name, weight in network.own_weights().items():
        weight.lerp_(others[name].to(weight), 0.5)


def finish(output: Path) -> None:
    """Call this once the model is saved."""
    (output / CHECKPOINT).unlink(missing_ok=True)
