"""A trained model: text in, verdicts and explanations out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, Self, overload

import torch
from torch import Tensor

from semtree import storage
from semtree.batching import by_length
from semtree.chart import Potentials, TreeDistribution
from semtree.decoding import Passage, decode
from semtree.devices import choose_device
from semtree.edits import with_entries
from semtree.errors import SemtreeError
from semtree.explanation import Explanation, Node, SentenceExplanation, Verdict
from semtree.grammar import CLASSES, NAMES
from semtree.lexicon import Lexicon
from semtree.nn.network import Network, load_network
from semtree.overruling import fewest_overruled
from semtree.text import Document, Input, segment
from semtree.text.language import probably_not_english

Entries = Mapping[str, str] | None
Errors = Literal["raise", "skip"]

_GROUP = 2_000  # sentences that are sorted into batches together


@dataclass
class _Sentence(Passage):
    """A sentence on its way through the model."""

    warnings: list[str] = field(default_factory=list)
    tree: Node | None = None

    @property
    def forms(self) -> list[str]:
        return [word.form for word in self.words]


class _Judged(NamedTuple):
    document: Document
    verdict: Verdict
    sentences: list[tuple[_Sentence, Verdict, float]]  # with their weights


class Model:
    """Get one from `semtree.load`. No call changes it, so threads may share it."""

    def __init__(self, name: str, network: Network) -> None:
        self.name = name
        self._network = network.eval()

    @classmethod
    def load(cls, model: str | Path, device: str = "auto", base: str | Path | None = None) -> Self:
        folder, chosen = storage.locate(model), choose_device(device)
        manifest, network = load_network(folder, base)
        return cls(manifest.name, network.to(chosen))

    def __repr__(self) -> str:
        return f"<semtree.Model {self.name}>"

    def explain(self, text: Input, lexicon: Entries = None) -> Explanation:
        """Explain a string, or a list of words that is taken as one sentence."""
        (judged,) = self._judge([segment(text)], self._checked(lexicon), with_trees=True)
        return self._explanation(judged)

    @overload
    def explain_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Literal["raise"] = ...
    ) -> list[Explanation]: ...
    @overload
    def explain_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Literal["skip"]
    ) -> list[Explanation | None]: ...
    def explain_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Errors = "raise"
    ) -> Sequence[Explanation | None]:
        """Explain inputs in batches. With `errors="skip"`, a bad input gives None in its place."""
        results = self._stream(inputs, lexicon, errors, with_trees=True)
        return [self._explanation(judged) if judged else None for judged in results]

    @overload
    def predict_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Literal["raise"] = ...
    ) -> list[Verdict]: ...
    @overload
    def predict_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Literal["skip"]
    ) -> list[Verdict | None]: ...
    def predict_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Errors = "raise"
    ) -> Sequence[Verdict | None]:
        """Return the verdicts of `explain_many`, without the work of finding trees."""
        results = self._stream(inputs, lexicon, errors, with_trees=False)
        return [judged.verdict if judged else None for judged in results]

    def _checked(self, entries: Entries) -> Lexicon:
        lexicon = entries if isinstance(entries, Lexicon) else Lexicon(entries)
        for phrase, role in lexicon.items():
            if role not in self._network.grammar.roles:
                raise SemtreeError(f"{self.name} has no {NAMES[role]} role to give {phrase!r}")
        return lexicon

    def _stream(
        self, inputs: Iterable[Input], entries: Entries, errors: Errors, *, with_trees: bool
    ) -> Iterator[_Judged | None]:
        lexicon = self._checked(entries)
        for group in _groups(inputs, errors):
            judged = self._judge([d for d in group if d], lexicon, with_trees=with_trees)
            yield from (next(judged) if document else None for document in group)

    def _judge(
        self, documents: list[Document], lexicon: Lexicon, *, with_trees: bool
    ) -> Iterator[_Judged]:
        sentences = [_Sentence(d.text, words) for d in documents for words in d.sentences]
        # Marginals are gradients, so a caller's inference mode or autocast must not reach here.
        device = self._network.binary.device.type
        with torch.inference_mode(False), torch.no_grad(), torch.autocast(device, enabled=False):
            own, summaries = self._read(sentences, lexicon, with_trees=with_trees)
            sizes = torch.tensor([len(d.sentences) for d in documents], device=own.device)
            pooled, weights = self._network.pooling(own, summaries, sizes)
        results = zip(sentences, _verdicts(own), weights.tolist(), strict=True)
        for document, verdict in zip(documents, _verdicts(pooled), strict=True):
            yield _Judged(document, verdict, [next(results) for _ in document.sentences])

    def _read(
        self, sentences: list[_Sentence], lexicon: Lexicon, *, with_trees: bool
    ) -> tuple[Tensor, Tensor]:
        """Return the sentences' log probabilities and summaries, and give them their trees."""
        pooling = self._network.pooling
        own = pooling.by_summary.new_empty(len(sentences), len(CLASSES))
        summaries = own.new_empty(len(sentences), len(pooling.by_summary))
        for rows in by_length([len(sentence.words) for sentence in sentences]):
            batch = [sentences[row] for row in rows]
            potentials, _, summaries[rows] = self._network([s.forms for s in batch])
            trees = _edited(potentials, batch, lexicon) if lexicon else TreeDistribution(potentials)
            own[rows] = pooling.sentences(trees.class_scores)
            if with_trees:
                found = decode(trees, own[rows].argmax(-1), batch)
                for sentence, tree in zip(batch, found, strict=True):
                    sentence.tree = tree
        return own, summaries

    def _explanation(self, judged: _Judged) -> Explanation:
        document, verdict, found = judged
        warnings = [*document.warnings, *(w for sentence, _, _ in found for w in sentence.warnings)]
        if probably_not_english(word.form for words in document.sentences for word in words):
            warnings.append("The text is probably not English, so the verdict means little.")
        sentences = tuple(
            SentenceExplanation(own.label, own.probabilities, weight, sentence.tree)
            for sentence, own, weight in found
            if sentence.tree
        )
        return Explanation(
            verdict.label,
            verdict.probabilities,
            self.name,
            document.text,
            sentences,
            tuple(dict.fromkeys(warnings)),
        )


def _groups(inputs: Iterable[Input], errors: Errors) -> Iterator[list[Document | None]]:
    if errors not in ("raise", "skip"):
        raise SemtreeError(f'errors must be "raise" or "skip", not {errors!r}')
    if isinstance(inputs, str | bytes) or not isinstance(inputs, Iterable):
        raise SemtreeError("expected a list of inputs; for one text, use explain")
    if isinstance(inputs, Mapping) or hasattr(inputs, "columns"):
        raise SemtreeError("expected a list of inputs, not a table; pass its column of texts")
    group: list[Document | None] = []
    size = 0
    for position, given in enumerate(inputs):
        try:
            group.append(document := segment(given))
            size += len(document.sentences)
        except SemtreeError as error:
            if errors == "raise":
                raise SemtreeError(f"inputs[{position}]: {error}") from error
            group.append(None)
        if size >= _GROUP:
            yield group
            group, size = [], 0
    yield group


def _edited(potentials: Potentials, batch: list[_Sentence], lexicon: Lexicon) -> TreeDistribution:
    for sentence in batch:
        sentence.matches = lexicon.matcher.find(sentence.forms)
    matches = [sentence.matches for sentence in batch]
    trees = TreeDistribution(with_entries(potentials, matches))
    stuck = trees.log_partition.isinf().nonzero().flatten().tolist()
    for row in stuck:
        for match in fewest_overruled(potentials.select([row]), matches[row]):
            matches[row].remove(match)
            batch[row].warnings.append(
                f"The entry that makes “{batch[row].slice(match.start, match.end)}” "
                f"{NAMES[match.role]} was overruled, because the grammar has no tree with it."
            )
    return TreeDistribution(with_entries(potentials, matches)) if stuck else trees


def _verdicts(log_probabilities: Tensor) -> list[Verdict]:
    best = log_probabilities.argmax(-1).tolist()
    rows = log_probabilities.double().softmax(-1).tolist()
    return [
        Verdict(CLASSES[at], dict(zip(CLASSES, row, strict=True)))
        for at, row in zip(best, rows, strict=True)
    ]
