"""Contrastive tuning: an opinion is drawn to its heading, its issue's name and those like it."""

import json
import random
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt
from torch import Tensor
from torch.nn.functional import softplus

from semtree.core.passages import Passage
from semtree.nn.theme_encoder import ADAPTER, NAMES, ThemeEncoder
from semtree.training.recipe import Schedule
from semtree.training.run import loop
from semtree.training.themes.examples import Domain, ThemedOpinion, known_names
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically

_SCALE = 15.0  # from cosines to logits
_BOUNDARY = 0.5  # the cosine that parts pairs of one theme, or of one issue, from other pairs
_TARGET_DROPOUT, _SPAN_DROPOUT, _SPAN_NOISE = 0.25, 0.1, 0.2
_NAME_ALONE, _JOINED_THEMES = 0.4, 0.3
_NO_ISSUES_WEIGHT = 0.4  # of a corpus without issues, against one as large with them


class Drawn(NamedTuple):
    """A sentence's opinions, and the domain that it was drawn from."""

    domain: Domain
    sentence: Sequence[ThemedOpinion]


class ThemeRecipe(Schedule):
    """The defaults make the shipped encoder. A batch counts sentences, all of one domain."""

    name: str = "themes"
    epochs: PositiveInt = 1
    steps: PositiveInt = 1_000  # in an epoch
    batch_size: PositiveInt = 40
    learning_rate: PositiveFloat = 1.5e-3
    weight_decay: NonNegativeFloat = 0.05
    # Of the tuned change. All of it suits the domains that were tuned on, at a cost to all others.
    kept_share: PositiveFloat = 0.6


def tune(
    domains: Sequence[Domain],
    development: Sequence[Domain],
    recipe: ThemeRecipe,
    device: torch.device,
    output: Path,
) -> float:
    """Tune a new encoder into a folder, with the names that it has learnt. The run resumes.

    Return the percentage of the development opinions that lie nearest to their own heading.
    """
    if (output / ADAPTER).exists():
        raise SemtreeError(f"{output} already holds a theme encoder; choose another --output")
    loop.prepare(output)
    torch.manual_seed(recipe.seed)
    encoder = ThemeEncoder().to(device)
    encoder.use_int8(training=True)
    weights = [weight for weight in encoder.parameters() if weight.requires_grad]
    task = loop.Task[Drawn](
        encoder,
        [loop.ParameterGroup(weights, recipe.learning_rate, recipe.weight_decay)],
        loss=lambda batch: batch_loss(encoder, batch[0].domain, [x.sentence for x in batch]),
        validate=lambda: 100 * fmean(x for d in development for x in _placed_rightly(encoder, d)),
    )
    loop.fit(task, recipe, [list(_batches(domains, recipe))] * recipe.epochs, output)
    encoder.scale_tuning(recipe.kept_share)
    names = json.dumps(known_names(domains)._asdict(), indent=0) + "\n"
    write_atomically(output / NAMES, names.encode())
    encoder.save(output)
    loop.finish(output)
    return task.validate()


def _batches(domains: Sequence[Domain], recipe: ThemeRecipe) -> Iterator[list[Drawn]]:
    generator = np.random.default_rng(recipe.seed)
    weights = [
        len(d.sentences) ** 0.5 * (1 if d.sentences[0][0].issue else _NO_ISSUES_WEIGHT)
        for d in domains
    ]
    for domain in random.Random(recipe.seed).choices(domains, weights, k=recipe.steps):
        count = min(recipe.batch_size, len(domain.sentences))
        drawn = generator.choice(len(domain.sentences), count, replace=False, p=domain.chances)
        yield [Drawn(domain, domain.sentences[at]) for at in drawn]


@torch.no_grad()
def _placed_rightly(encoder: ThemeEncoder, domain: Domain) -> Iterator[bool]:
    headings = encoder.theme_projection(encoder([Passage(name) for name in domain.themes]))
    for own, examples in zip(domain.synonyms, domain.by_theme.values(), strict=True):
        opinions = encoder.theme_projection(encoder([example.passage for example in examples]))
        yield from own[(opinions @ headings.T).argmax(1).tolist()].tolist()


def batch_loss(
    encoder: ThemeEncoder, domain: Domain, sentences: Sequence[Sequence[ThemedOpinion]]
) -> Tensor:
    """Return the loss of some sentences' opinions against a codebook made up for their domain."""
    rng = random.Random(torch.initial_seed())  # which the loop sets for each step
    examples = [example for sentence in sentences for example in sentence]
    opinions = encoder([_as_a_model_reads(e, own, rng) for own in sentences for e in own])
    device = opinions.device
    headings, belongs = _codebook(domain, rng)
    issues = list(dict.fromkeys(example.issue for example in examples if example.issue))
    labels = encoder([Passage(text) for text in (*headings, *issues)])

    themes = np.array([domain.themes.index(example.theme) for example in examples])
    placed = encoder.theme_projection(opinions)
    fits = torch.from_numpy(domain.synonyms[themes] @ belongs).to(device)
    loss = _choice_loss(placed @ encoder.theme_projection(labels[: len(headings)]).T, fits)
    same_theme = torch.from_numpy(domain.synonyms[themes][:, themes]).to(device)
    loss = loss + _pair_loss(placed, same_theme, ~same_theme)
    if not issues:
        return loss

    own = torch.tensor([issues.index(example.issue or "") for example in examples], device=device)
    points = encoder.issue_projection(opinions)
    is_own = own[:, None] == torch.arange(len(issues), device=device)
    loss = loss + _choice_loss(points @ encoder.issue_projection(labels[len(headings) :]).T, is_own)
    same_issue = own[:, None] == own
    return loss + _pair_loss(points, same_issue, same_theme & ~same_issue) / 2


def _choice_loss(cosines: Tensor, right: Tensor) -> Tensor:
    """Cross-entropy where any of several columns is right."""
    logits = _SCALE * cosines
    return (logits.logsumexp(1) - logits.masked_fill(~right, -1e4).logsumexp(1)).mean()


def _pair_loss(vectors: Tensor, together: Tensor, apart: Tensor) -> Tensor:
    """A boundary that is the same in every domain lets one threshold cluster any file."""
    logits = _SCALE / 2 * (vectors @ vectors.T - _BOUNDARY)
    together = together & ~torch.eye(len(vectors), dtype=torch.bool, device=vectors.device)
    pull = (softplus(-logits) * together).sum() / together.sum().clamp(min=1)
    return pull + (softplus(logits) * apart).sum() / apart.sum().clamp(min=1)


def _as_a_model_reads(
    example: ThemedOpinion, sentence: Sequence[ThemedOpinion], rng: random.Random
) -> Passage:
    """A model misses targets and cuts opinions short, and an analyst's quotes have no spans."""
    text, opinion, target = example.passage
    if rng.random() < _SPAN_DROPOUT and all(e.theme == example.theme for e in sentence):
        return Passage(text)
    if opinion and rng.random() < _SPAN_NOISE:
        start = rng.randrange(opinion[0], max(opinion[0] + 1, opinion[1]))
        opinion = rng.choice([(start, opinion[1]), (opinion[0], start + 1)])
    return Passage(text, opinion, None if opinion and rng.random() < _TARGET_DROPOUT else target)


def _codebook(domain: Domain, rng: random.Random) -> tuple[list[str], np.ndarray]:
    """Write headings as analysts do, and return them with [theme, heading]: which is under which.

    A heading is a name, alone or with a few of its subjects. Some take in another theme.
    """
    headings, belongs = [], np.eye(len(domain.themes), dtype=bool)
    for at, (name, examples) in enumerate(domain.by_theme.items()):
        subjects = [_subject(e, rng) for e in rng.choices(examples, k=rng.randint(1, 4))]
        if name == "general" or rng.random() < _NAME_ALONE:
            subjects = []
        elif rng.random() < _JOINED_THEMES:
            other = rng.randrange(len(domain.themes))
            if domain.themes[other] != "general":
                subjects.insert(rng.randrange(len(subjects) + 1), domain.themes[other])
                belongs[other, at] = True
        description = ", ".join(dict.fromkeys(filter(None, subjects)))
        headings.append(f"{name}: {description}" if description else name)
    return headings, belongs


def _subject(example: ThemedOpinion, rng: random.Random) -> str:
    text, _, target = example.passage
    if example.issue and (not target or rng.random() < 0.5):
        return example.issue
    return text[target[0] : target[1]].lower() if target else ""
