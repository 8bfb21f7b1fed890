"""A model by its name, which can be sent to another machine and loaded there."""

import logging
import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Self

from semtree import store
from semtree.util.errors import SemtreeError

if TYPE_CHECKING:
    from semtree.models.classifier import Classifier

_LOADING = threading.Lock()


@dataclass(frozen=True)
class StoredModel:
    """All that a worker must know to load a model. The weights are not sent."""

    name: str  # the loaded model's
    source: str  # the name of a shipped model, or else a folder's whole path
    fingerprint: str
    device: str
    base: str | None
    int8: bool

    @classmethod
    def find(cls, model: str, device: str, base: str | None, *, int8: bool) -> Self:
        """Find a model by its name or folder, without loading it."""
        folder = store.locate(model)
        source = model if model in store.shipped() else str(folder.resolve())
        return cls(store.model_name(folder), source, store.fingerprint(folder), device, base, int8)

    def load(self) -> "Classifier[Any, Any]":
        """A process loads it only once."""
        with _LOADING:
            return _load(self)


@lru_cache(maxsize=2)
def _load(model: StoredModel) -> "Classifier[Any, Any]":
    from semtree.models.loading import load  # imports PyTorch

    if store.fingerprint(store.locate(model.source)) != model.fingerprint:
        raise SemtreeError(f"a worker has another version of the model {model.source}")
    logging.getLogger(__name__).info("Loading %s", model.source)
    return load(model.source, model.device, base=model.base, int8=model.int8)
