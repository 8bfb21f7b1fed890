"""Fit the word prior to the role lexicon."""

from collections.abc import Mapping

import torch
from torch.nn.functional import cross_entropy, dropout

from semtree.core.grammar.definition import Grammar
from semtree.nn.heads.prior import WordPrior

_STEPS = 1_500
_BATCH = 256


def fit_prior(prior: WordPrior, roles: Mapping[str, str], grammar: Grammar) -> None:
    outputs = {grammar.plain[name]: at for at, name in enumerate(prior.CLASSES)}
    words = [word for word, role in roles.items() if role in outputs and word.isascii()]
    vectors = prior.vectors(words)
    wanted = torch.tensor([outputs[roles[word]] for word in words], device=vectors.device)
    # Most words that no vector spells are emoticons, but most in real text are names.
    wanted[~vectors.any(1)] = outputs[grammar.neutral]
    optimizer = torch.optim.AdamW(prior.requires_grad_(True).parameters(), weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 4e-3, total_steps=_STEPS)
    for _ in range(_STEPS):
        batch = torch.randint(len(words), (_BATCH,))
        cross_entropy(prior.layers(dropout(vectors[batch], 0.2)), wanted[batch]).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    prior.requires_grad_(False)
