"""Check a taught model against the one that it came from, before it is saved."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from semtree.core.grammar.definition import OPPOSITE
from semtree.core.results.explanation import Verdict
from semtree.models.semantic.model import Model
from semtree.training.teaching.everyday import plain_negations
from semtree.util.errors import SemtreeError

_SURE = 0.7  # a verdict that is less likely may turn for no reason
_THINGS = ("hotel", "phone", "film", "restaurant", "app", "book", "course")  # none is rehearsed


class Change(NamedTuple):
    """A text whose verdict differs between the old model and the new one."""

    text: str
    before: str
    after: str


class BrokenNegationError(SemtreeError):
    """A taught model misreads plain negations that the old one read well. It was not saved."""

    def __init__(self, changes: Sequence[Change]) -> None:
        text, before, after = changes[0]
        others = f", and so for {len(changes) - 1} more" * (len(changes) > 1)
        super().__init__(
            f"the new model was not saved, because it breaks plain negation: “{text}” was {before} "
            f"and would be {after}{others}. Check the corrections and labels of negated sentences, "
            "or add this one with its right verdict"
        )
        self.changes = list(changes)


class Baseline:
    """What a model says before it is taught: of some texts, and of plain negations."""

    def __init__(self, model: Model, texts: Sequence[str] = ()) -> None:
        found = zip(texts, model.predict_many(texts, errors="skip"), strict=True)
        self.verdicts = {text: verdict.label for text, verdict in found if verdict}
        self._reversed = [
            (plain, negated, reversal.label)
            for plain, negated, verdict, reversal in _read(model, list(plain_negations(_THINGS)))
            if _is_sure(verdict) and _is_sure(reversal) and verdict.label != reversal.label
        ]

    def changes(self, new: Model) -> list[Change]:
        """Return the texts to which a new model gives another verdict."""
        found = zip(self.verdicts.items(), new.predict_many(list(self.verdicts)), strict=True)
        return [Change(text, was, now.label) for (text, was), now in found if was != now.label]

    def broken_negations(self, new: Model) -> list[Change]:
        """Return the negated sentences that were surely reversed, and that a new model misreads.

        A word may be taught another polarity, if its negation follows. A grammar may do without
        the rules of negation.
        """
        before = {negated: label for _, negated, label in self._reversed}
        pairs = [own[:2] for own in self._reversed if "negation" in new.grammar.switches]
        return [
            Change(negated, before[negated], reversal.label)
            for _, negated, verdict, reversal in _read(new, pairs)
            if reversal.label != before[negated] and not _follows(verdict.label, reversal.label)
        ]


def _read(
    model: Model, pairs: Sequence[tuple[str, str]]
) -> Iterator[tuple[str, str, Verdict, Verdict]]:
    found = iter(model.predict_many([text for pair in pairs for text in pair]))
    return ((plain, negated, next(found), next(found)) for plain, negated in pairs)


def _is_sure(verdict: Verdict) -> bool:
    return verdict.label != "neutral" and verdict.probabilities[verdict.label] >= _SURE


def _follows(plain: str, negated: str) -> bool:
    """Negated praise is a complaint. A negated complaint may be praise, or nothing."""
    return negated != "negative" if plain == "negative" else negated == OPPOSITE[plain]
