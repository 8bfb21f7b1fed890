"""What a grammar forbids in a sentence: roles by word, labels by span, and sides to act on."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from semtree.chart.logspace import IMPOSSIBLE, allow
from semtree.core.grammar.definition import Grammar
from semtree.core.phrases import ListedPhrases
from semtree.nn.encoders.encoding import Sentences, pad_rows
from semtree.text.identity import STAND_INS
from semtree.text.non_answers import is_non_answer

_CONTENT, _MARK = 0, 1  # the rows of unlisted words, with and without a letter or a digit
_OVERRULED = -40.0  # for any other role in a non-answer: it counts once that rule is switched off


class Constraints:
    """Each method returns scores: 0 for what is allowed, and -inf for what is not.

    A label with `unlisted` has that score on the words that it does not list.
    """

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._phrases = ListedPhrases(grammar)
        listed = list(dict.fromkeys((*grammar.listed_roles, *grammar.clause_breaks)))
        self._rows = {word: row for row, word in enumerate(listed, 2)}
        table = [list(self._scores(word)) for word in ("unlisted0", "§", *listed)]
        self._roles = torch.tensor(table)
        declining = [grammar.labels[role].words == "non-answers" for role in grammar.roles]
        self._non_answer = torch.tensor(declining) if any(declining) else None
        self._not_polar = allow(
            torch.tensor([grammar.polarity(r) == "neutral" for r in grammar.roles])
        )
        self._only_neutral = allow(torch.tensor([r == grammar.neutral for r in grammar.roles]))
        labels = grammar.labels.values()
        self._forward_only = torch.tensor([label.scope == "following" for label in labels])
        # Unless it has a width, an operator spans several words only as one of its phrases.
        widest = [x.widest or (1 if x.phrases else np.inf) for x in labels]
        self._widest = torch.tensor(widest) if min(widest) < np.inf else None

    def _scores(self, word: str) -> Iterator[float]:
        grammar = self._grammar
        breaks = word in grammar.clause_breaks
        for role in grammar.roles:
            label = grammar.labels[role]
            allowed = (
                role == grammar.neutral
                or role in grammar.listed_roles.get(word, ())
                or (label.words == "content" and word not in grammar.neutral_words)
                or (label.words == "any" and _is_word(word) and not breaks)
            )
            yield (
                0.0
                if allowed
                else IMPOSSIBLE
                if breaks or label.unlisted is None
                else label.unlisted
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
                # Where the rule D O -> D joins an operator's words, only the first takes its role.
                last = end if self._grammar.labels[label].widest else start + 1
                allowed[row, start:last, self._grammar.role_index[label]] = 0.0
        if self._non_answer is not None:
            for row, forms in enumerate(sentences):
                if is_non_answer(" ".join(forms)):
                    allowed[row] = torch.where(self._non_answer, 0.0, allowed[row] + _OVERRULED)
        return allowed

    def impartial(self, sentences: Sentences) -> Tensor:
        """[batch, word, role]: the words that stand in for who someone is are never polar."""
        stands_in = pad_rows([[form in STAND_INS for form in s] for s in sentences], 0).bool()
        return torch.where(stands_in[..., None], self._not_polar, 0.0)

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
        for row, start, end, label in self._listed_phrases(sentences):
            if self._grammar.labels[label].widest:
                inner[row, start + 1 : end] = 0  # its later words join the first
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
