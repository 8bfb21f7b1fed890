"""What every model does with a list of inputs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from itertools import chain, repeat
from typing import Generic, Literal, TypeVar, overload

from tqdm.auto import tqdm

from semtree.core.results.explanation import Verdict
from semtree.lexicon import Lexicon
from semtree.text import Document, Input, segment
from semtree.util.errors import SemtreeError
from semtree.util.garbage import collection_paused

Entries = Mapping[str, str] | None
Errors = Literal["raise", "skip"]
E = TypeVar("E", bound=Verdict)
V = TypeVar("V", bound=Verdict)
T = TypeVar("T")

_GROUP = 300_000  # characters of the inputs whose sentences are sorted into batches together
_SHOWN_GROUP = 25_000  # the same, where a bar should move often
_LEAST_SIZE = 100  # characters that any input counts as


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
        self,
        inputs: Iterable[Input],
        lexicon: Entries = None,
        *,
        errors: Literal["raise"] = ...,
        progress: bool = ...,
    ) -> list[E]: ...
    @overload
    def explain_many(
        self,
        inputs: Iterable[Input],
        lexicon: Entries = None,
        *,
        errors: Literal["skip"],
        progress: bool = ...,
    ) -> list[E | None]: ...
    def explain_many(
        self,
        inputs: Iterable[Input],
        lexicon: Entries = None,
        *,
        errors: Errors = "raise",
        progress: bool = False,
    ) -> Sequence[E | None]:
        """Explain inputs in batches. With `errors="skip"`, a bad input gives None in its place.

        So does a missing value of a pandas Series, always. `progress` shows a bar.
        """
        return list(_each(self._explanations, inputs, self._checked(lexicon), errors, progress))

    @overload
    def predict_many(
        self,
        inputs: Iterable[Input],
        lexicon: Entries = None,
        *,
        errors: Literal["raise"] = ...,
        progress: bool = ...,
    ) -> list[V]: ...
    @overload
    def predict_many(
        self,
        inputs: Iterable[Input],
        lexicon: Entries = None,
        *,
        errors: Literal["skip"],
        progress: bool = ...,
    ) -> list[V | None]: ...
    def predict_many(
        self,
        inputs: Iterable[Input],
        lexicon: Entries = None,
        *,
        errors: Errors = "raise",
        progress: bool = False,
    ) -> Sequence[V | None]:
        """Return the verdicts of `explain_many`, without the work of explaining them."""
        return list(_each(self._verdicts, inputs, self._checked(lexicon), errors, progress))


def _each(
    run: Callable[[Sequence[Document], Lexicon], Iterable[T]],
    inputs: Iterable[Input],
    lexicon: Lexicon,
    errors: Errors,
    progress: bool,
) -> Iterator[T | None]:
    _check_arguments(inputs, errors)

    def document_of(position: int, given: Input) -> Document | None:
        try:
            return segment(given)
        except SemtreeError as error:
            if errors == "raise":
                raise SemtreeError(f"inputs[{position}]: {error}") from error
            return None

    @collection_paused()
    def of_group(group: Sequence[tuple[int, Input] | None]) -> Iterator[T | None]:
        """A repeated text is scored once, and its places share the result."""
        documents = (item and document_of(*item) for item in group)
        places: dict[Document, int] = {}
        order = [places.setdefault(d, len(places)) if d else None for d in documents]
        found = list(run(list(places), lexicon))
        return (None if at is None else found[at] for at in order)

    groups = _groups(inputs, _SHOWN_GROUP if progress else _GROUP)
    results = chain.from_iterable(map(of_group, groups))
    total = len(inputs) if isinstance(inputs, Sized) else None
    return iter(tqdm(results, total=total, unit=" texts", smoothing=0)) if progress else results


def _check_arguments(inputs: object, errors: Errors) -> None:
    if errors not in ("raise", "skip"):
        raise SemtreeError(f'errors must be "raise" or "skip", not {errors!r}')
    if isinstance(inputs, str | bytes) or not isinstance(inputs, Iterable):
        raise SemtreeError("expected a list of inputs; for one text, use explain")
    if isinstance(inputs, Mapping) or hasattr(inputs, "columns"):
        raise SemtreeError("expected a list of inputs, not a table; pass its column of texts")


def _groups(inputs: Iterable[Input], most: int) -> Iterator[list[tuple[int, Input] | None]]:
    """Yield the inputs with their positions, and None for a missing value."""
    missing = inputs.isna() if hasattr(inputs, "isna") else repeat(False)  # as pandas tells
    group: list[tuple[int, Input] | None] = []
    size = 0
    for position, (given, is_missing) in enumerate(zip(inputs, missing, strict=False)):
        own = given[:] if isinstance(given, list) else given  # a generator may change it later
        group.append(None if is_missing else (position, own))
        size += max(_LEAST_SIZE, _characters(own))
        if size >= most:
            yield group
            group, size = [], 0
    yield group


def _characters(given: object) -> int:
    if isinstance(given, list | tuple):
        return sum(len(word) + 1 for word in given if isinstance(word, str))
    return len(given) if isinstance(given, str) else 0
