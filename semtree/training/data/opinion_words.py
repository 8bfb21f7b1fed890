"""What the marked corpora say about single words, beside the role lexicon."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from semtree.core.grammar import Grammar
from semtree.corpora.opinions import MarkedSentence
from semtree.training.data.constructions import PARTICLES

_OFTEN = 12  # occurrences from which a word's share of marks is trusted


@dataclass(frozen=True)
class OpinionWords:
    polarity: Mapping[str, str]  # of the words that nearly always have the same one
    likely: frozenset[str]  # where nobody marked such a word, it is unknown and not neutral
    certain: frozenset[str]  # lexicon words that people nearly always mark, such as "awful"
    plain: frozenset[str]  # common words that are no opinion by themselves, such as "room"

    @classmethod
    def count(
        cls, sentences: Sequence[MarkedSentence], roles: Mapping[str, str], grammar: Grammar
    ) -> Self:
        seen: Counter[str] = Counter()
        marked: Counter[str] = Counter()
        alone: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for forms, marks, _ in sentences:
            if marks and all(mark.words for mark in marks):
                spans = {mark.words: mark.polarity for mark in marks if mark.words}
                seen.update(forms)
                marked.update(forms[at] for at in {at for span in spans for at in range(*span)})
                for (start, end), polarity in spans.items():
                    before = map(grammar.usual_roles.get, forms[max(0, start - 4) : start])
                    if end == start + 1 and not set(before) & set(grammar.operators):
                        alone[forms[start]][polarity] += 1

        def rare_or_marked(word: str, share: float) -> bool:
            return seen[word] < _OFTEN or marked[word] >= share * seen[word]

        polarities = {
            word: grammar.polarity(role)
            for word, role in roles.items()
            if grammar.polarity(role) != "neutral" and rare_or_marked(word, 0.15)
        }
        for word, votes in alone.items():
            ((commonest, count),) = votes.most_common(1)
            if votes.total() >= 5 and count < 0.8 * votes.total():
                polarities.pop(word, None)  # such as "cheap"
            elif count >= max(3, 0.2 * seen[word]) and commonest != "neutral":
                polarities[word] = grammar.polarity(grammar.plain[commonest])
        for word in (*grammar.usual_roles, *PARTICLES):
            polarities.pop(word, None)
        common = (word for word, count in seen.items() if count >= _OFTEN)
        agreed = (w for w in polarities if roles.get(w) == grammar.plain[polarities[w]])
        return cls(
            polarities,
            frozenset(word for word in polarities if rare_or_marked(word, 0.5)),
            frozenset(w for w in agreed if seen[w] >= _OFTEN and rare_or_marked(w, 0.62)),
            frozenset(
                w for w in common if w not in polarities and alone[w].total() < 0.03 * seen[w]
            ),
        )
