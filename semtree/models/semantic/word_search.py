"""Search a model's built-in lexicon, and read what it believes of a word."""

from typing import NamedTuple

from semtree.core.grammar.files import shipped_grammar
from semtree.models.semantic.prediction import encode
from semtree.nn.encoders.vectors import shared_vectors
from semtree.nn.network import Network
from semtree.text import segment
from semtree.text.segment import forms

_COMMON = 20_000  # the most frequent words are offered as completions
_COMPLETIONS = 15


class WordRoles(NamedTuple):
    word: str
    listed: tuple[str, ...]  # its roles in the built-in lexicon, if it is there
    roles: dict[str, float]  # the probability of each role, before any context


def look_up(network: Network, query: str) -> list[WordRoles]:
    grammar = network.grammar
    own, papers = grammar.listed_roles, shipped_grammar("sentiment").listed_roles
    listed = {word: own[word] for word in (*papers, *own) if word in own}  # the paper's first
    typed = query.strip().lower()
    words = list(forms(typed)) if typed else []
    named = {role for role, label in grammar.labels.items() if label.name == typed}
    words += [word for word, roles in listed.items() if typed in word or named.intersection(roles)]
    if typed:
        common = shared_vectors().words[1:_COMMON]
        words += [word for word in common if word.startswith(typed)][:_COMPLETIONS]
    words = list(dict.fromkeys(words))
    shares = {
        row: beliefs
        for rows, reading in encode(network, [segment([word]) for word in words])
        for row, beliefs in zip(rows, reading.potentials.word[:, 0].exp().tolist(), strict=True)
    }
    return [
        WordRoles(word, listed.get(word, ()), dict(zip(grammar.roles, shares[row], strict=True)))
        for row, word in enumerate(words)
    ]
