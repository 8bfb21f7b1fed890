"""Search a model's built-in lexicon, and read what it believes of a word."""

from typing import NamedTuple

from semtree.grammar import INDEX, NAMES
from semtree.judging import encode
from semtree.nn.network import Network
from semtree.nn.vectors import shared_vectors
from semtree.text import segment
from semtree.text.segment import forms

_COMMON = 20_000  # the most frequent words are offered as completions
_COMPLETIONS = 15


class Belief(NamedTuple):
    word: str
    listed: tuple[str, ...]  # its roles in the built-in lexicon, if it is there
    roles: dict[str, float]  # the probability of each role, before any context


def look_up(network: Network, query: str) -> list[Belief]:
    roles, builtin = network.grammar.roles, network.function_words
    listed = builtin.operators | dict.fromkeys(builtin.neutral, "O")
    listed = {word: own for word, own in listed.items() if own[0] in roles}
    typed = query.strip().lower()
    words = list(forms(typed)) if typed else []
    words += [w for w, own in listed.items() if typed in w or typed in map(NAMES.get, own)]
    if typed:
        common = shared_vectors().words[1:_COMMON]
        words += [word for word in common if word.startswith(typed)][:_COMPLETIONS]
    words = list(dict.fromkeys(words))
    shares = {
        row: own
        for rows, potentials, _ in encode(network, [segment([word]) for word in words])
        for row, own in zip(rows, potentials.word[:, 0].exp().tolist(), strict=True)
    }
    return [
        Belief(
            word, tuple(listed.get(word, ())), {role: shares[row][INDEX[role]] for role in roles}
        )
        for row, word in enumerate(words)
    ]
