"""Contrastive tuning: an opinion is drawn to its heading, its issue's name and those like it."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import softplus

from semtree.nn.theme_encoder import HEADINGS, Passage, ThemeEncoder
from semtree.training.themes.examples import Domain, Example

_SCALE = 15.0  # from cosines to logits
_BOUNDARY = 0.5  # the cosine that parts pairs of one theme, or of one issue, from other pairs
_TARGET_DROPOUT, _SPAN_DROPOUT, _SPAN_NOISE = 0.25, 0.1, 0.2
_NAME_ALONE, _JOINED_THEMES = 0.4, 0.3
_NO_ISSUES_WEIGHT = 0.4  # of a corpus without issues, against one as large with them


class Recipe(NamedTuple):
    steps: int = 350
    sentences: int = 40  # in a batch, all of one domain
    learning_rate: float = 1.5e-3
    pair_weight: float = 1.0
    seed: int = 0


def tune(domains: Sequence[Domain], recipe: Recipe, device: torch.device, output: Path) -> None:
    """Tune a new encoder, and write it to a folder with the headings that it has learnt."""
    output.mkdir(parents=True, exist_ok=True)
    random.seed(recipe.seed)
    torch.manual_seed(recipe.seed)
    encoder, generator = ThemeEncoder().to(device).train(), np.random.default_rng(recipe.seed)
    encoder.use_int8(training=True)
    parameters = list(encoder.tuned_parameters().values())
    optimizer = torch.optim.AdamW(parameters, recipe.learning_rate, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / (0.05 * recipe.steps + 1), 1 - step / recipe.steps)
    )
    weights = [
        len(d.sentences) ** 0.5 * (1 if d.sentences[0][0].issue else _NO_ISSUES_WEIGHT)
        for d in domains
    ]
    losses = []
    for step, domain in enumerate(random.choices(domains, weights, k=recipe.steps), 1):
        count = min(recipe.sentences, len(domain.sentences))
        drawn = generator.choice(len(domain.sentences), count, replace=False, p=domain.chances)
        loss = batch_loss(encoder, domain, [domain.sentences[at] for at in drawn], recipe)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(parameters, 1.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
        if step % 50 == 0 or step == recipe.steps:
            print(f"step {step}: loss {np.mean(losses[-50:]):.3f}", flush=True)
    encoder.save(output)
    headings = sorted({theme for domain in domains for theme in domain.themes})
    (output / HEADINGS).write_text("\n".join(headings) + "\n", "utf-8")


def batch_loss(
    encoder: ThemeEncoder, domain: Domain, sentences: Sequence[Sequence[Example]], recipe: Recipe
) -> Tensor:
    """Return the loss of some sentences' opinions against a codebook made up for their domain."""
    examples = [example for sentence in sentences for example in sentence]
    opinions = encoder([_as_a_model_reads(e, sentence) for sentence in sentences for e in sentence])
    device = opinions.device
    headings, belongs = _codebook(domain)
    issues = list(dict.fromkeys(example.issue for example in examples if example.issue))
    labels = encoder([Passage(text) for text in (*headings, *issues)])

    themes = np.array([domain.themes.index(example.theme) for example in examples])
    placed = encoder.theme_projection(opinions)
    fits = torch.from_numpy(domain.synonyms[themes] @ belongs).to(device)
    loss = _choice_loss(placed @ encoder.theme_projection(labels[: len(headings)]).T, fits)
    same_theme = torch.from_numpy(domain.synonyms[themes][:, themes]).to(device)
    loss = loss + recipe.pair_weight * _pair_loss(placed, same_theme, ~same_theme)
    if not issues:
        return loss

    own = torch.tensor([issues.index(example.issue or "") for example in examples], device=device)
    points = encoder.issue_projection(opinions)
    is_own = own[:, None] == torch.arange(len(issues), device=device)
    loss = loss + _choice_loss(points @ encoder.issue_projection(labels[len(headings) :]).T, is_own)
    same_issue = own[:, None] == own
    return loss + recipe.pair_weight * _pair_loss(points, same_issue, same_theme & ~same_issue) / 2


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


def _as_a_model_reads(example: Example, sentence: Sequence[Example]) -> Passage:
    """A model misses targets and cuts opinions short, and an analyst's quotes have no spans."""
    text, opinion, target = example.passage
    if random.random() < _SPAN_DROPOUT and all(e.theme == example.theme for e in sentence):
        return Passage(text)
    if opinion and random.random() < _SPAN_NOISE:
        start = random.randrange(opinion[0], max(opinion[0] + 1, opinion[1]))
        opinion = random.choice([(start, opinion[1]), (opinion[0], start + 1)])
    return Passage(text, opinion, None if opinion and random.random() < _TARGET_DROPOUT else target)


def _codebook(domain: Domain) -> tuple[list[str], np.ndarray]:
    """Write headings as analysts do, and return them with [theme, heading]: which is under which.

    A heading is a name, alone or with a few of its subjects. Some take in another theme.
    """
    headings, belongs = [], np.eye(len(domain.themes), dtype=bool)
    for at, (name, examples) in enumerate(domain.by_theme.items()):
        subjects = list(map(_subject, random.choices(examples, k=random.randint(1, 4))))
        if name == "general" or random.random() < _NAME_ALONE:
            subjects = []
        elif random.random() < _JOINED_THEMES:
            other = random.randrange(len(domain.themes))
            if domain.themes[other] != "general":
                subjects.insert(random.randrange(len(subjects) + 1), domain.themes[other])
                belongs[other, at] = True
        description = ", ".join(dict.fromkeys(filter(None, subjects)))
        headings.append(f"{name}: {description}" if description else name)
    return headings, belongs


def _subject(example: Example) -> str:
    text, _, target = example.passage
    if example.issue and (not target or random.random() < 0.5):
        return example.issue
    return text[target[0] : target[1]].lower() if target else ""
