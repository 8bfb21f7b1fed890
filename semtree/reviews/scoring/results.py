"""The result for each row of a file."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from semtree.core.explanation import NOT_ENGLISH, Explanation
from semtree.render.formats import AnyExplanation, reason
from semtree.render.reasoning import deciding_rules
from semtree.util.limits import MAX_CHARACTERS

if TYPE_CHECKING:
    from semtree.models.classifier import Classifier

OK = "ok"


class PlacedOpinion(NamedTuple):
    """An opinion, its target and its sentence, as offsets into the review."""

    label: str
    start: int
    end: int
    target_start: int | None
    target_end: int | None
    sentence_start: int
    sentence_end: int

    def words(self, text: str) -> str:
        return text[self.start : self.end]

    def target(self, text: str) -> str | None:
        return None if self.target_start is None else text[self.target_start : self.target_end]

    def sentence(self, text: str) -> str:
        return text[self.sentence_start : self.sentence_end]


class Details(NamedTuple):
    """What a report needs of a review, which is far less than its trees."""

    confidence: float  # the probability of the verdict
    rules: tuple[str, ...]  # the kinds of rule that the verdict passes through
    opinions: tuple[PlacedOpinion, ...]


class Result(NamedTuple):
    """A row's verdict. The last two fields are filled only on request."""

    sentiment: str | None
    score: float | None
    reason: str | None
    status: str  # ok, empty, too long or not English
    explanation: dict[str, Any] | None = None
    details: Details | None = None

    @property
    def opinions(self) -> tuple[PlacedOpinion, ...]:
        """The opinions that count: a text that is not English has none."""
        return self.details.opinions if self.details and self.status == OK else ()

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Result":
        """Rebuild a result from what `json.dumps` made of it."""
        result = cls(*fields)
        if not result.details:
            return result
        confidence, rules, opinions = result.details
        placed = tuple(map(PlacedOpinion._make, opinions))
        return result._replace(details=Details(confidence, tuple(rules), placed))


def score(
    model: "Classifier[Any, Any]",
    texts: Sequence[str],
    lexicon: Mapping[str, str],
    *,
    trees: bool = False,
    details: bool = False,
) -> list[Result]:
    """Return a result for every text. One that cannot be explained gets only a status."""

    def result(text: str, found: AnyExplanation | None) -> Result:
        if found is None:
            return Result(None, None, None, "too long" if len(text) > MAX_CHARACTERS else "empty")
        return Result(
            found.label,
            round(found.score, 3) + 0.0,
            reason(found),
            "not English" if NOT_ENGLISH in found.warnings else OK,
            found.to_dict() if trees else None,
            _details(found) if details and isinstance(found, Explanation) else None,
        )

    return list(map(result, texts, model.explain_many(texts, lexicon, errors="skip")))


def _details(explanation: Explanation) -> Details:
    opinions = []
    for opinion in explanation.opinions:
        sentence = next(s for s in explanation.sentences if opinion.start < s.end)
        target = (opinion.target.start, opinion.target.end) if opinion.target else (None, None)
        offsets = opinion.start, opinion.end, *target, sentence.start, sentence.end
        opinions.append(PlacedOpinion._make((opinion.label, *offsets)))
    rules = deciding_rules(explanation.leading_sentence.tree)
    confidence = round(explanation.probabilities[explanation.label], 4)
    return Details(confidence, tuple(sorted(rules)), tuple(opinions))
