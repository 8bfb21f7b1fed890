"""Find a grammar's phrases in a sentence: operators of several words, and neutral phrases."""

from collections.abc import Sequence

from semtree.core.grammar.definition import Grammar
from semtree.core.matches import Match


class ListedPhrases:
    def __init__(self, grammar: Grammar) -> None:
        labels = {p: symbol for symbol, label in grammar.labels.items() for p in label.phrases}
        labels |= dict.fromkeys(grammar.neutral_phrases, grammar.neutral)
        self._by_first_word: dict[str, list[tuple[tuple[str, ...], str]]] = {}
        for phrase in sorted(labels, key=len, reverse=True):
            words = tuple(phrase.split())
            self._by_first_word.setdefault(words[0], []).append((words, labels[phrase]))

    def find(self, forms: Sequence[str]) -> list[Match]:
        """Return matches that do not overlap. The earliest wins, and then the longest."""
        found: list[Match] = []
        for at in (at for at, form in enumerate(forms) if form in self._by_first_word):
            for words, label in self._by_first_word[forms[at]]:
                free = not found or found[-1].end <= at
                if free and tuple(forms[at : at + len(words)]) == words:
                    found.append(Match(at, at + len(words), label))
        return found
