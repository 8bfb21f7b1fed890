"""The result for each row of a file."""

from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from semtree.core.passages import Passage
from semtree.core.results.explanation import NOT_ENGLISH, Explanation
from semtree.core.results.opinions import PLAIN_STRENGTH
from semtree.render.formats import AnyExplanation, reason
from semtree.render.reasoning import deciding_rules
from semtree.reviews.scoring.embedding import embed, encoder_fingerprint
from semtree.text import is_non_answer
from semtree.util.limits import MAX_CHARACTERS

if TYPE_CHECKING:
    from semtree.models.classifier import Classifier

OK, NO_ANSWER = "ok", "no answer"
_LONGEST_PASSAGE = 500  # characters; of a longer sentence, the part around an opinion is embedded


class PlacedOpinion(NamedTuple):
    """An opinion, its target and its sentence, as offsets into the review."""

    label: str
    start: int
    end: int
    target_start: int | None
    target_end: int | None
    sentence_start: int
    sentence_end: int
    kind: str  # opinion, event or request
    strength: float  # from -3 to 3

    @classmethod
    def from_json(cls, fields: Sequence[Any]) -> "PlacedOpinion":
        """Release 0.1.0 stored no kind or strength: its models found only plain opinions."""
        plain = "opinion", PLAIN_STRENGTH if fields[0] == "positive" else -PLAIN_STRENGTH
        return cls._make((*fields, *plain)[: len(cls._fields)])

    def words(self, text: str) -> str:
        return text[self.start : self.end]

    def target(self, text: str) -> str | None:
        return None if self.target_start is None else text[self.target_start : self.target_end]

    def sentence(self, text: str) -> str:
        return text[self.sentence_start : self.sentence_end]

    def wording(self, text: str) -> str:
        """Return its words in the form in which two opinions are worded alike."""
        return " ".join(self.words(text).lower().replace("’", "'").split())

    def passage(self, text: str) -> Passage:
        """Return what the theme encoder reads: its sentence, and its own and its target's spans."""
        first, last = self.sentence_start, self.sentence_end
        if last - first > _LONGEST_PASSAGE:
            first = max(first, self.start - _LONGEST_PASSAGE // 2)
            last = min(last, self.end + _LONGEST_PASSAGE // 3)
        target = self.target_start or 0, self.target_end or 0
        return Passage.within(text, (first, last), (self.start, self.end), target)


class Details(NamedTuple):
    """What a report needs of a review, which is far less than its trees."""

    confidence: float  # the probability of the verdict
    rules: tuple[str, ...]  # the kinds of rule that the verdict passes through
    opinions: tuple[PlacedOpinion, ...]


class Result(NamedTuple):
    """A row's verdict. The last four fields are filled only on request."""

    sentiment: str | None
    score: float | None
    reason: str | None
    status: str  # ok, empty, no answer, too long or not English
    explanation: dict[str, Any] | None = None
    details: Details | None = None
    embeddings: str | None = None  # of its opinions, one after another, in Base64
    encoder: str | None = None  # the fingerprint of the theme encoder that made those

    @property
    def is_counted(self) -> bool:
        return self.status == OK

    @property
    def outcome(self) -> str:
        """The verdict if it counts, or else the status."""
        return self.sentiment or "" if self.is_counted else self.status

    @property
    def opinions(self) -> tuple[PlacedOpinion, ...]:
        """Empty unless the row counts. `ScoredTexts` also leaves out those in boilerplate."""
        return self.details.opinions if self.details and self.is_counted else ()

    def embedded_opinions(self) -> list[tuple[PlacedOpinion, bytes]]:
        """Pair each opinion with its embedding, which `with_embeddings` has added."""
        content = b64decode(self.embeddings or "")
        size = len(content) // max(1, len(self.opinions))
        return [(o, content[at * size : (at + 1) * size]) for at, o in enumerate(self.opinions)]

    @classmethod
    def from_json(cls, fields: list[Any]) -> "Result":
        """Rebuild a result from what `json.dumps` made of it."""
        result = cls(*fields)
        if not result.details:
            return result
        confidence, rules, opinions = result.details
        placed = tuple(map(PlacedOpinion.from_json, opinions))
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
        if text.strip() and is_non_answer(text):
            return Result(None, None, None, NO_ANSWER)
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


def with_embeddings(texts: Sequence[str], results: Sequence[Result]) -> list[Result]:
    """Embed the results' opinions, unless the present theme encoder has done so."""
    found = list(results)
    lacking = [
        at for at, r in enumerate(found) if r.opinions and r.encoder != encoder_fingerprint()
    ]
    if lacking:
        rows = iter(embed([o.passage(texts[at]) for at in lacking for o in found[at].opinions]))
        for at in lacking:
            content = b"".join(next(rows).tobytes() for _ in found[at].opinions)
            text = b64encode(content).decode()
            found[at] = found[at]._replace(embeddings=text, encoder=encoder_fingerprint())
    return found


def _details(explanation: Explanation) -> Details:
    opinions = []
    for opinion in explanation.opinions:
        sentence = next(s for s in explanation.sentences if opinion.start < s.end)
        target = (opinion.target.start, opinion.target.end) if opinion.target else (None, None)
        offsets = opinion.start, opinion.end, *target, sentence.start, sentence.end
        strength = round(opinion.strength, 2)
        opinions.append(PlacedOpinion._make((opinion.label, *offsets, opinion.kind, strength)))
    rules = deciding_rules(explanation.leading_sentence.tree)
    confidence = round(explanation.probabilities[explanation.label], 4)
    return Details(confidence, tuple(sorted(rules)), tuple(opinions))
