"""Choose the sentences of a file that are most worth correcting."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from semtree.core.grammar.definition import OPPOSITE
from semtree.core.results.explanation import Explanation, SentenceExplanation
from semtree.util.quoting import shortened

AT_ODDS, UNCERTAIN, FREQUENT = "At odds with the rating", "Uncertain", "Frequent"
_SURE = 0.75  # a verdict that is at least this likely is not uncertain
_FEWEST_USES = 3  # of a frequent opinion


class Review(NamedTuple):
    explanation: Explanation
    rating: str | None  # its class


class Candidate(NamedTuple):
    sentence: str
    why: str


def worth_correcting(
    reviews: Sequence[Review], corrected: Collection[str], each: int = 4
) -> dict[str, list[Candidate]]:
    """Return up to `each` sentences for each kind of reason. None is corrected, or occurs twice."""
    seen = set(corrected)

    def fresh(candidates: Iterator[Candidate]) -> Iterator[Candidate]:
        for candidate in candidates:
            if candidate.sentence not in seen:
                seen.add(candidate.sentence)
                yield candidate

    kinds = {AT_ODDS: _at_odds, UNCERTAIN: _uncertain, FREQUENT: _frequent}
    return {name: list(islice(fresh(find(reviews)), each)) for name, find in kinds.items()}


def _confidence(sentence: SentenceExplanation) -> float:
    return sentence.probabilities[sentence.label]


def _at_odds(reviews: Sequence[Review]) -> Iterator[Candidate]:
    """The sentence that decides a verdict against the rating; first those that decide it most."""
    found = [
        (explanation.leading_sentence, rating)
        for explanation, rating in reviews
        if rating and rating != "neutral" and explanation.label == OPPOSITE[rating]
    ]
    for own, rating in sorted(found, key=lambda pair: -pair[0].weight * _confidence(pair[0])):
        yield Candidate(own.tree.text, f"Read as {own.label}, in a review rated {rating}.")


def _uncertain(reviews: Sequence[Review]) -> Iterator[Candidate]:
    sentences = (s for review in reviews for s in review.explanation.sentences)
    for own in sorted((s for s in sentences if _confidence(s) < _SURE), key=_confidence):
        why = f"Only {_confidence(own):.0%} {own.label}; next comes {own.runner_up}."
        yield Candidate(own.tree.text, why)


def _frequent(reviews: Sequence[Review]) -> Iterator[Candidate]:
    """One sentence for each opinion that recurs, ranked by the doubt summed over its uses."""
    uses: defaultdict[tuple[str, str], list[tuple[float, str]]] = defaultdict(list)
    for explanation, rating in reviews:
        for sentence in explanation.sentences:
            for opinion in sentence.opinions:
                doubt = 1 - opinion.node.probability + (rating == OPPOSITE[opinion.label])
                uses[opinion.text.lower(), opinion.label].append((doubt, sentence.tree.text))
    for (words, label), own in sorted(uses.items(), key=lambda x: -sum(d for d, _ in x[1])):
        if len(own) >= _FEWEST_USES:
            why = f"“{shortened(words, 40)}” is read as {label} {len(own):,} times."
            yield Candidate(max(own)[1], why)
