"""Words to put in the place of others, in the sentences that teaching makes up."""

import random
from collections.abc import Container, Sequence

from semtree.core.grammar.definition import Grammar
from semtree.core.grammar.files import shipped_grammar
from semtree.nn.encoders.vectors import shared_vectors

_LONGEST = 24  # words of a made-up sentence
_VOCABULARY = slice(200, 20_000)  # by frequency, past the function words
_COMMON = 3_000
NOUNS = (
    "place", "shop", "car", "room", "company", "product", "item", "service", "team", "game",
    "doctor", "driver", "camera", "meal", "school", "trip", "shirt", "bank", "show",
)  # fmt: skip


class Fillers:
    def __init__(self, grammar: Grammar, rng: random.Random) -> None:
        self.rng = rng
        # The paper's grammars list no neutral words, so every grammar borrows these.
        self._function_words = set(shipped_grammar("extended").neutral_words)
        self._operators = grammar.listed_roles
        words = [word for word in shared_vectors().words[_VOCABULARY] if word.isalpha()]
        self._vocabularies = [words, words[:_COMMON]]

    def is_function_word(self, form: str) -> bool:
        return form in self._function_words or not any(map(str.isalnum, form))

    def noun_or_nothing(self) -> str:
        return self.rng.choice(NOUNS) if self.rng.random() < 0.6 else ""

    def varied(
        self, forms: Sequence[str], share: float, replaced: Container[int] = ()
    ) -> tuple[str, ...]:
        """Replace the words at these positions, and a share of the other content words."""
        rng = self.rng

        def is_content(form: str) -> bool:
            return not self.is_function_word(form) and form not in self._operators

        return tuple(
            rng.choice(rng.choice(self._vocabularies))
            if at in replaced or (is_content(form) and rng.random() < share)
            else form
            for at, form in enumerate(forms[:_LONGEST])
        )
