"""What a grammar forbids in a sentence: roles by word, labels by span, and sides to act on."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from semtree.chart.logspace import IMPOSSIBLE, allow
from semtree.core.grammar import Grammar
from semtree.core.phrases import ListedPhrases
from semtree.nn.encoding import Sentences, pad_rows

_CONTENT, _MARK = 0, 1  # the rows of unlisted words, with and without a letter or a digit


class Constraints:
    """Each method returns scores of 0 for what is allowed, and -inf for what is not."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._phrases = ListedPhrases(grammar)
        listed = list(dict.fromkeys((*grammar.listed_roles, *grammar.clause_breaks)))
        self._rows = {word: row for row, word in enumerate(listed, 2)}
        table = [list(self._allowed(word)) for word in ("unlisted0", "§", *listed)]
        self._roles = allow(torch.tensor(table))
        self._only_neutral = allow(torch.tensor([r == grammar.neutral for r in grammar.roles]))
        labels = grammar.labels.values()
        self._forward_only = torch.tensor([label.scope == "following" for label in labels])
        # An operator spans several words only where they are one of its phrases.
        widest = [1 if x.phrases else x.widest or np.inf for x in labels]
        self._widest = torch.tensor(widest) if min(widest) < np.inf else None

    def _allowed(self, word: str) -> Iterator[bool]:
        grammar = self._grammar
        for role in grammar.roles:
            open_to = grammar.labels[role].words
            yield (
                role == grammar.neutral
                or role in grammar.listed_roles.get(word, ())
                or (open_to == "content" and word not in grammar.neutral_words)
                or (open_to == "any" and _is_word(word) and word not in grammar.clause_breaks)
            )

    def roles(self, sentences: Sentences) -> Tensor:
        """[batch, word, role]"""
        rows = self._rows
        found = [
            [rows.get(f) or (_CONTENT if _is_word(f) else _MARK) for f in s] for s in sentences
        ]
        allowed = self._roles[pad_rows(found, _CONTENT)]
        for row, start, end, label in self._listed_phrases(sentences):
            if label == self._grammar.neutral:
                allowed[row, start:end] = self._only_neutral
            else:
                allowed[row, start, self._grammar.role_index[label]] = 0.0
        return allowed

    def limit_widths(self, node: Tensor, sentences: Sentences) -> Tensor:
        """Forbid, in scores [batch, first, last, label], the spans too wide for their label."""
        if self._widest is None:
            return node
        position = torch.arange(node.shape[1])
        barred = ((position - position[:, None])[..., None] >= self._widest).repeat(
            len(node), 1, 1, 1
        )
        for row, start, end, label in self._listed_phrases(sentences):
            barred[row, start, start:end, self._grammar.index[label]] = False
        return node.masked_fill(barred.to(node.device), IMPOSSIBLE)

    def sides(self, sentences: Sentences) -> Tensor:
        """[batch, word, side, label]

        The rules commute, so "but" could raise the clause on its left. An operator whose scope is
        what follows may do that only where it closes its clause, as in "It works, though."
        """
        inner = pad_rows([list(map(self._inside_clause, s, (*s[1:], ""))) for s in sentences], 0)
        as_right_child = allow(~(inner.bool()[..., None] & self._forward_only))
        return torch.stack([torch.zeros_like(as_right_child), as_right_child], 2)

    def _inside_clause(self, word: str, following: str) -> bool:
        if word in self._grammar.closed_by_any_mark:
            return following[:1].isalnum()
        return bool(following) and following not in self._grammar.clause_ends

    def _listed_phrases(
        self, sentences: Sequence[Sequence[str]]
    ) -> Iterator[tuple[int, int, int, str]]:
        for row, forms in enumerate(sentences):
            yield from ((row, *match) for match in self._phrases.find(forms))


def _is_word(form: str) -> bool:
    return form.isalnum() or any(map(str.isalnum, form))
