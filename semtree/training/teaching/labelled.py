"""Train a network further on a user's labelled texts, which come with no parses."""

import hashlib
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from semtree.core.grammar.definition import CLASSES, LABELS
from semtree.core.grammar.files import shipped_grammar
from semtree.evaluation.metrics import is_right, percent
from semtree.models.semantic.model import Model
from semtree.nn.network import Network
from semtree.training.data.composed import Composer
from semtree.training.data.examples import Example, sentences_of
from semtree.training.objectives.losses import Objective
from semtree.training.recipe import Losses, Recipe
from semtree.training.run import loop
from semtree.training.run.batches import batched, mean_length
from semtree.training.run.development import Development
from semtree.training.run.semantic import rates
from semtree.training.teaching.lessons import MOST_WORDS
from semtree.util.errors import SemtreeError

FEWEST = 50  # labelled texts
_BATCH = 8

Labelled = tuple[str, str]  # a text and its class


class Split(NamedTuple):
    training: list[Labelled]
    development: list[Labelled]
    held_out: list[Labelled]
    two_way: bool  # no label is neutral

    def hits(self, model: Model, rows: Sequence[Labelled]) -> list[bool]:
        """Return which rows a model gets right."""
        verdicts = model.predict_many(text for text, _ in rows)
        return [
            is_right(list(v.probabilities.values()), CLASSES.index(label), two_way=self.two_way)
            for v, (_, label) in zip(verdicts, rows, strict=True)
        ]


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def distinct_rows(rows: Sequence[Labelled]) -> list[Labelled]:
    """Return each text once, with its commonest label, in an order that depends on it alone."""
    votes: dict[str, Counter[Labelled]] = {}
    for text, label in rows:
        if label not in CLASSES:
            raise SemtreeError(f"the label {label!r} is not one of {', '.join(CLASSES)}")
        if words := " ".join(form for sentence in sentences_of(text) for form in sentence.forms):
            votes.setdefault(digest(words), Counter())[text, label] += 1
    return [votes[key].most_common(1)[0][0] for key in sorted(votes)]


def split_rows(distinct: list[Labelled]) -> Split:
    """Take 70% to train on, 10% to choose the epoch and 20% to hold out."""
    if len(distinct) < FEWEST:
        raise SemtreeError(f"only {len(distinct)} distinct texts have a label; {FEWEST} are needed")
    if len(labels := {label for _, label in distinct}) < 2:
        raise SemtreeError(f"every label is {distinct[0][1]}; at least two kinds are needed")
    tenth = len(distinct) // 10
    parts = distinct[3 * tenth :], distinct[2 * tenth : 3 * tenth], distinct[: 2 * tenth]
    return Split(*parts, two_way="neutral" not in labels)


def fit_rows(
    network: Network, split: Split, folder: Path, epochs: int, identity: str
) -> dict[str, Any]:
    """Change the network in place, and return a record of the run.

    `folder` holds a checkpoint, from which a run with the same `identity` resumes.
    """
    model, grammar = Model(folder.name, network), network.grammar
    guided, small = network.settings.closed_classes, network.settings.encoder.kind == "bilstm"
    # Composed sentences keep a guided model's operators and its neutral verdict working.
    composes = guided and set(LABELS) <= set(grammar.labels)
    recipe = Recipe(
        name=folder.resolve().name,
        description=identity,
        network=network.settings,
        losses=Losses(
            roles=0.5,
            structure=0.1,
            words=guided,
            phrases=guided,
            guidance=0.2 * guided,
            trees=0.5 * guided,
        ),
        epochs=epochs,
        batch_size=_BATCH * (1 + composes),
        learning_rate=1e-3 if small else 1e-4,
        head_learning_rate=1e-3 if small else 3e-4,
    )
    examples = _with_own_structure(model, split.training, split.two_way)
    if not examples:
        raise SemtreeError(
            f"every text has over {MOST_WORDS:,} words, which is too long to train on"
        )
    rng = random.Random(recipe.seed)
    composer = Composer.from_templates(grammar, recipe.seed) if composes else None
    plan = []
    for _ in range(epochs):
        composed = [composer.example() for _ in examples if composer]
        plan.append(batched(examples + composed, recipe.batch_size, mean_length, rng))
    task = loop.Task(
        network,
        rates(network, recipe),
        loss=partial(Objective(recipe, grammar, _listed_roles(network)), network),
        validate=lambda: percent(split.hits(model, split.development)),
    )
    record = loop.fit(task, recipe, plan, folder)
    judged = [_example(text, label, split.two_way) for text, label in split.development]
    Development(network, judged).calibrate(keep_neutral=split.two_way)
    del record["recipe"]["sources"]
    return record | {"trained_on": len(examples)}


def _example(text: str, label: str, two_way: bool) -> Example:
    return Example(sentences_of(text), CLASSES.index(label), maybe_neutral=two_way)


def _with_own_structure(model: Model, rows: Sequence[Labelled], two_way: bool) -> list[Example]:
    """The model's present trees stand in for parses, so that their shape does not drift."""
    examples = []
    for text, label in tqdm(rows, "Reading", unit=" texts", mininterval=0.5):
        if (example := _example(text, label, two_way)).words <= MOST_WORDS:
            trees = (sentence.tree for sentence in model.explain(text).sentences)
            pairs = zip(example.sentences, trees, strict=True)
            shaped = (replace(s, brackets=frozenset(tree.by_words())) for s, tree in pairs)
            examples.append(replace(example, sentences=tuple(shaped)))
    return examples


def _listed_roles(network: Network) -> dict[str, str]:
    """The paper's grammars list no neutral words, so they borrow the extended grammar's."""
    neutral = dict.fromkeys(shipped_grammar("extended").neutral_words, network.grammar.neutral)
    return neutral | network.grammar.usual_roles
