"""The spaCy component. spaCy imports this module through an entry point, so it must stay light."""

import json
import os
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spacy.language import Language
from spacy.tokens import Doc, Span, SpanGroup
from spacy.util import minibatch

from semtree import store
from semtree.core.results.explanation import Explanation
from semtree.lexicon import Lexicon
from semtree.util.files import make_folder, read_bytes, write_atomically
from semtree.util.limits import checked_text

if TYPE_CHECKING:
    from semtree.models.semantic.model import Model

SPANS = "opinions"  # the key in `doc.spans`
# The explanation is an attribute of that span group, which spaCy stores wherever it stores a Doc.
_EXPLANATION = "semtree"


class SemtreeComponent:
    """Explains each Doc's text. The model is loaded at its first use."""

    def __init__(
        self, model: str | Path, lexicon: dict[str, str], device: str, base: str | None
    ) -> None:
        self._source, self._entries, self._device, self._base = model, lexicon, device, base
        self._first_process = os.getpid()

    @cached_property
    def _model(self) -> "Model":
        """spaCy probes each component for a `model`, which would load it before `from_disk`."""
        from semtree.models.semantic.model import Model

        return Model.load(self._source, self._device, self._base)

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self._entries, self._model.grammar)

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        if os.getpid() != self._first_process:
            import torch

            torch.set_num_threads(1)  # a forked process would wait for threads that it lacks
        for batch in minibatch(docs, batch_size):
            texts = [doc.text for doc in batch]
            for text in filter(str.strip, texts):
                checked_text(text)  # so that only a text without words is skipped
            found = self._model.explain_many(texts, self._lexicon, errors="skip")
            for doc, explanation in zip(batch, found, strict=True):
                doc.spans[SPANS] = _span_group(doc, explanation)
                yield doc

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copy the model's files, so that the saved pipeline needs no other folder."""
        folder = store.locate(self._source)
        make_folder(Path(path))
        for name in (store.WEIGHTS, store.SETTINGS):
            write_atomically(Path(path, name), read_bytes(folder / name))

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "SemtreeComponent":
        self._source = store.locate(Path(path).resolve())
        vars(self).pop("_model", None)
        return self


@Language.factory(
    "semtree",
    default_config={"model": store.DEFAULT_MODEL, "lexicon": {}, "device": "auto", "base": None},
    assigns=["doc.spans", "doc._.semtree", "span._.semtree"],
)
def make_component(
    nlp: Language, name: str, model: str, lexicon: dict[str, str], device: str, base: str | None
) -> SemtreeComponent:
    return SemtreeComponent(model, lexicon, device, base)


def _span_group(doc: Doc, explanation: Explanation | None) -> SpanGroup:
    """A span's id is its opinion's position, counted from 1. It covers whole tokens of spaCy's."""
    if explanation is None:
        return SpanGroup(doc, name=SPANS)
    spans = (
        doc.char_span(own.start, own.end, own.label, alignment_mode="expand", span_id=str(number))
        for number, own in enumerate(explanation.opinions, 1)
    )
    attrs = {_EXPLANATION: json.dumps(explanation.to_dict())}
    return SpanGroup(doc, name=SPANS, attrs=attrs, spans=[s for s in spans if s is not None])


@lru_cache(maxsize=64)
def _read(content: str) -> Explanation:
    return Explanation.from_dict(json.loads(content))


def _explanation_of(doc: Doc) -> Explanation | None:
    content = doc.spans[SPANS].attrs.get(_EXPLANATION) if SPANS in doc.spans else None
    return _read(content) if content else None


def _opinion_of(span: Span) -> Any:
    explanation = _explanation_of(span.doc)
    if explanation and span.id_.isdecimal() and span in span.doc.spans[SPANS]:
        return explanation.opinions[int(span.id_) - 1]
    return None


Doc.set_extension("semtree", getter=_explanation_of, force=True)
Span.set_extension("semtree", getter=_opinion_of, force=True)
