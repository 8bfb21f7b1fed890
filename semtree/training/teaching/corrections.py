"""Teach a network from corrections: raise the likelihood of the trees that agree with them."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from semtree.evaluation.metrics import percent
from semtree.models.semantic.model import Model
from semtree.nn.network import Network
from semtree.training.data.examples import Example
from semtree.training.objectives.losses import forward, verdict_terms
from semtree.training.objectives.tree_losses import tree_terms
from semtree.training.recipe import Schedule
from semtree.training.run import loop
from semtree.training.run.batches import batched, mean_length
from semtree.training.teaching.freezing import pretrained_encoder_frozen
from semtree.training.teaching.lessons import Lesson
from semtree.training.teaching.rehearsal import Rehearsal, sentences_to_rehearse

Loss = Callable[[], Tensor]
OnProgress = Callable[[float], None]  # is told the share of the work that is done

_BATCH = 8
_LEARNED = -math.log(0.8)  # a loss below this is not lowered further
_MOST_REHEARSED = 60  # batches; a longer run goes round them


class Duration(NamedTuple):
    """How long corrections are taught."""

    passes: int = 12  # over the corrections
    fewest_steps: int = 40
    seed: int = 1


def teach_network(
    network: Network,
    lessons: Sequence[Lesson],
    folder: Path,
    duration: Duration = Duration(),  # noqa: B008 - it is immutable
    *,
    new_words: Mapping[str, str] | None = None,
    identity: str = "",
    progress: OnProgress = lambda _: None,
) -> dict[str, Any]:
    """Change the network in place, and return a record of the run.

    `folder` holds a checkpoint, from which a run with the same `identity` resumes. `new_words`
    are words that its grammar has only now listed, with the roles that they must learn.
    """
    schedule = Schedule(name="Teaching", description=f"{identity} {duration}", seed=duration.seed)
    count = max(duration.fewest_steps, duration.passes * math.ceil(len(lessons) / _BATCH))
    rng = random.Random(duration.seed)
    model = Model("taught", network)

    def total(losses: list[Loss]) -> Tensor:
        _turn_dropout_off(network)
        return torch.stack([loss() for loss in losses]).sum()

    # Only the encoder can learn to see whether a new operator has something to act on.
    with nullcontext() if new_words else pretrained_encoder_frozen(network):
        sentences = sentences_to_rehearse(model, lessons, new_words or {}, duration.seed)
        rehearsal = Rehearsal(network, sentences, min(count, _MOST_REHEARSED), duration.seed)
        steps: list[list[Loss]] = [[partial(rehearsal.loss, step)] for step in range(count)]
        examples = [lesson.example for lesson in lessons]
        for step, batch in zip(steps, _batches(examples, rng), strict=False):
            step.append(partial(_correction_loss, network, batch))
        task = loop.Task(
            network, _rates(network), total, lambda: percent(outcomes(model, lessons)), progress
        )
        record = loop.fit(task, schedule, [steps], folder)
    return duration._asdict() | {"steps": count, "seconds": record["seconds"]}


def _rates(network: Network) -> list[loop.ParameterGroup]:
    """A lesson should go into words, rules and brackets, so a separate label head stays put."""
    small = network.settings.encoder.kind == "bilstm"
    peaks = {
        ("encoder.",): 1.5e-3 if small else 3e-4,
        ("heads.word", "binary", "unary"): 3e-3,
        ("heads.first", "heads.last", "heads.phrase"): 1e-3,
    }
    trained = [(name, w) for name, w in network.named_parameters() if w.requires_grad]
    return [
        loop.ParameterGroup(
            [weight for name, weight in trained if name.startswith(names)], peak, 0.0
        )
        for names, peak in peaks.items()
    ]


def outcomes(model: Model, lessons: Sequence[Lesson]) -> list[bool]:
    """Return which texts come out as corrected."""
    found = model.explain_many([lesson.correction.text for lesson in lessons])
    return [own.correction.holds_in(e) for own, e in zip(lessons, found, strict=True)]


def _correction_loss(network: Network, examples: Sequence[Example]) -> Tensor:
    """The negative log probability of the trees that agree, and of the verdict.

    What is likely enough is left alone, since certainty about a few sentences costs all others.
    """
    charts, verdicts = forward(network, examples)
    losses = [tree_terms(chart.trees, chart.sentences, chart.labels)[0] for chart in charts]
    losses.append(verdict_terms(verdicts, examples)[0])
    return (torch.cat(losses) - _LEARNED).relu().sum() / len(examples)


def _turn_dropout_off(network: Network) -> None:
    """Without dropout, rehearsal pulls only on what has moved. cuDNN needs its LSTMs training."""
    network.eval()
    for module in network.modules():
        if isinstance(module, nn.LSTM):
            module.train()


def _batches(examples: Sequence[Example], rng: random.Random) -> Iterator[list[Example]]:
    while examples:
        yield from batched(examples, _BATCH, mean_length, rng)
