"""What every model does with a list of inputs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Generic, Literal, TypeVar, overload

from semtree.errors import SemtreeError
from semtree.explanation import Verdict
from semtree.lexicon import Lexicon
from semtree.text import Document, Input, segment

Entries = Mapping[str, str] | None
Errors = Literal["raise", "skip"]
E = TypeVar("E", bound=Verdict)
V = TypeVar("V", bound=Verdict)
T = TypeVar("T")

_GROUP = 2_000  # sentences that are sorted into batches together


class Classifier(ABC, Generic[E, V]):
    """Gives explanations of the type E, and verdicts of the type V."""

    name: str

    @abstractmethod
    def _checked(self, entries: Entries) -> Lexicon: ...
    @abstractmethod
    def _explanations(self, documents: Sequence[Document], lexicon: Lexicon) -> Iterable[E]: ...
    @abstractmethod
    def _verdicts(self, documents: Sequence[Document], lexicon: Lexicon) -> Iterable[V]: ...

    def __repr__(self) -> str:
        return f"<semtree.{type(self).__name__} {self.name}>"

    def explain(self, text: Input, lexicon: Entries = None) -> E:
        """Explain a string, or a list of words that is taken as one sentence."""
        entries = self._checked(lexicon)
        (explanation,) = self._explanations([segment(text)], entries)
        return explanation

    @overload
    def explain_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Literal["raise"] = ...
    ) -> list[E]: ...
    @overload
    def explain_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Literal["skip"]
    ) -> list[E | None]: ...
    def explain_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Errors = "raise"
    ) -> Sequence[E | None]:
        """Explain inputs in batches. With `errors="skip"`, a bad input gives None in its place."""
        return list(_each(self._explanations, inputs, self._checked(lexicon), errors))

    @overload
    def predict_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Literal["raise"] = ...
    ) -> list[V]: ...
    @overload
    def predict_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Literal["skip"]
    ) -> list[V | None]: ...
    def predict_many(
        self, inputs: Iterable[Input], lexicon: Entries = None, *, errors: Errors = "raise"
    ) -> Sequence[V | None]:
        """Return the verdicts of `explain_many`, without the work of explaining them."""
        return list(_each(self._verdicts, inputs, self._checked(lexicon), errors))


def _each(
    judge: Callable[[Sequence[Document], Lexicon], Iterable[T]],
    inputs: Iterable[Input],
    lexicon: Lexicon,
    errors: Errors,
) -> Iterator[T | None]:
    for group in _groups(inputs, errors):
        found = iter(judge([document for document in group if document], lexicon))
        yield from (next(found) if document else None for document in group)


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
