"""A trained model: text in, verdicts and explanations out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple, Self, overload

from semtree import storage
from semtree.analysis import Analysis
from semtree.devices import choose_device
from semtree.errors import SemtreeError
from semtree.explanation import Explanation, Verdict
from semtree.judging import Entries, Judged, checked_lexicon, encode, judge
from semtree.looking_up import Belief, look_up
from semtree.nn.network import Network, load_network
from semtree.text import Document, Input, segment

Errors = Literal["raise", "skip"]

_GROUP = 2_000  # sentences that are sorted into batches together


class Rule(NamedTuple):
    kind: str
    children: tuple[str, ...]  # two labels, or a word's role
    parent: str
    score: float  # learned; a tree scores the sum of its parts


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
        return self.analyse(text, lexicon).explanation

    def analyse(self, text: Input, lexicon: Entries = None) -> Analysis:
        """Read a text once, to edit and question its trees."""
        entries = checked_lexicon(lexicon, self._network.grammar, self.name)
        batches = tuple(encode(self._network, [document := segment(text)]))
        return Analysis(self.name, self._network, document, batches, entries)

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
        return [judged.explanation(self.name) if judged else None for judged in results]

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

    @property
    def roles(self) -> tuple[str, ...]:
        """The roles that a word can have."""
        return self._network.grammar.roles

    @property
    def rules(self) -> list[Rule]:
        network = self._network
        scores = network.binary.tolist() + network.unary.tolist()
        return [
            Rule(rule.kind, rule.symbols[:-1], rule.parent, score)
            for rule, score in zip(network.grammar.rules, scores, strict=True)
        ]

    def look_up(self, query: str = "") -> list[Belief]:
        """Return the query's own words, then matches in the built-in lexicon, then completions.

        The name of a role finds the words that are listed with it, and "" finds all.
        """
        return look_up(self._network, query)

    def _stream(
        self, inputs: Iterable[Input], entries: Entries, errors: Errors, *, with_trees: bool
    ) -> Iterator[Judged | None]:
        lexicon = checked_lexicon(entries, self._network.grammar, self.name)
        for group in _groups(inputs, errors):
            documents = [document for document in group if document]
            batches = encode(self._network, documents)
            found = judge(self._network, documents, batches, lexicon, with_trees=with_trees)
            judged = iter(found)
            yield from (next(judged) if document else None for document in group)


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
