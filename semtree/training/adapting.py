"""Adapt a trained model to a user's labelled texts, which come with no parses."""

import hashlib
import random
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from semtree import storage
from semtree.devices import choose_device
from semtree.errors import SemtreeError
from semtree.evaluation.metrics import leaning, percent
from semtree.function_words import GUIDED
from semtree.grammar import CLASSES
from semtree.model import Model
from semtree.nn.network import Network, load_network
from semtree.nn.weights import save_network
from semtree.training import loop
from semtree.training.composed import Composer
from semtree.training.development import Development
from semtree.training.examples import Example, sentences_of
from semtree.training.losses import Objective
from semtree.training.recipe import Losses, Recipe
from semtree.training.schedule import batched, mean_length
from semtree.training.semantic import rates

FEWEST = 50  # labelled texts
_MOST_WORDS = 1_000  # a longer text is judged, but not trained on: its charts would fill memory
_BATCH = 8

Labelled = tuple[str, str]  # a text and its class


class Outcome(NamedTuple):
    trained_on: int
    held_out: int
    before: float  # percent right on the held-out texts
    after: float


def adapt(
    start: str,
    rows: Sequence[Labelled],
    output: Path,
    epochs: int = 3,
    device: str = "auto",
    base: str | None = None,
) -> Outcome:
    """Train into the folder `output`, resuming the run that it holds, if any."""
    folder = storage.locate(start)
    training, development, held_out = _split(rows)
    loop.prepare(output)
    manifest, network = load_network(folder, base)
    model = Model(manifest.name, network.to(choose_device(device)))
    two_way = all(label != "neutral" for _, label in rows)
    before = _accuracy(model, held_out, two_way)

    guided, small = manifest.network.closed_classes, manifest.network.encoder.kind == "bilstm"
    data = _digest(repr(rows))[:8]
    recipe = Recipe(
        name=output.resolve().name,
        # The description ties a checkpoint to its data.
        description=f"{manifest.name}, adapted to {len(training):,} texts ({data})",
        network=manifest.network,
        start_from=manifest.name,
        losses=Losses(
            roles=0.5, structure=0.1, words=guided, phrases=guided, guidance=0.2 * guided
        ),
        epochs=epochs,
        batch_size=_BATCH * (1 + guided),
        learning_rate=1e-3 if small else 1e-4,
        head_learning_rate=1e-3 if small else 3e-4,
    )
    examples = _with_own_structure(model, training, two_way)
    if not examples:
        raise SemtreeError(
            f"every text has over {_MOST_WORDS:,} words, which is too long to train on"
        )
    rng, composer = random.Random(recipe.seed), Composer.from_templates(recipe.seed)
    # Composed sentences keep a guided model's operators and its neutral verdict working.
    plan = [
        batched(
            examples + [composer.example() for _ in examples if guided],
            recipe.batch_size,
            mean_length,
            rng,
        )
        for _ in range(epochs)
    ]
    judged = [_example(text, label, two_way) for text, label in development]
    task = loop.Task(
        network,
        rates(network, recipe),
        loss=partial(Objective(recipe, _listed_roles(network)), network),
        judge=lambda: _accuracy(model, development, two_way),
    )
    record = loop.fit(task, recipe, plan, output)
    Development(network, judged).calibrate(keep_neutral=two_way)
    outcome = Outcome(len(examples), len(held_out), before, _accuracy(model, held_out, two_way))
    del record["recipe"]["sources"]
    changes = {"name": recipe.name, "description": recipe.description}
    save_network(
        output,
        network,
        manifest.model_copy(update=changes | {"training": record | outcome._asdict()}),
    )
    loop.finish(output)
    return outcome


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _split(rows: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled], list[Labelled]]:
    """Return 70% to train on, 10% to choose the epoch and 20% to hold out. A text counts once."""
    votes: dict[str, Counter[Labelled]] = {}
    for text, label in rows:
        with suppress(SemtreeError):  # an empty or over-long text
            words = " ".join(form for sentence in sentences_of(text) for form in sentence.forms)
            votes.setdefault(_digest(words), Counter())[text, label] += 1
    distinct = [votes[key].most_common(1)[0][0] for key in sorted(votes)]
    if len(distinct) < FEWEST:
        raise SemtreeError(f"only {len(distinct)} distinct texts have a label; {FEWEST} are needed")
    if len({label for _, label in distinct}) < 2:
        raise SemtreeError(f"every label is {distinct[0][1]}; at least two kinds are needed")
    tenth = len(distinct) // 10
    return distinct[3 * tenth :], distinct[2 * tenth : 3 * tenth], distinct[: 2 * tenth]


def _accuracy(model: Model, rows: Sequence[Labelled], two_way: bool) -> float:
    verdicts = model.predict_many(text for text, _ in rows)
    found = (leaning(verdict) if two_way else verdict.label for verdict in verdicts)
    return percent(said == label for said, (_, label) in zip(found, rows, strict=True))


def _example(text: str, label: str, two_way: bool) -> Example:
    return Example(sentences_of(text), CLASSES.index(label), maybe_neutral=two_way)


def _with_own_structure(model: Model, rows: Sequence[Labelled], two_way: bool) -> list[Example]:
    """The model's present trees stand in for parses, so that their shape does not drift."""
    examples = []
    for text, label in tqdm(rows, "Reading", unit=" texts", mininterval=0.5):
        if (example := _example(text, label, two_way)).words <= _MOST_WORDS:
            trees = (sentence.tree for sentence in model.explain(text).sentences)
            pairs = zip(example.sentences, trees, strict=True)
            shaped = (replace(s, brackets=frozenset(tree.by_words())) for s, tree in pairs)
            examples.append(replace(example, sentences=tuple(shaped)))
    return examples


def _listed_roles(network: Network) -> dict[str, str]:
    operators = {word: roles[0] for word, roles in network.function_words.operators.items()}
    return dict.fromkeys(GUIDED.neutral, "O") | operators
