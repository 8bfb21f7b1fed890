"""Opinions and headings as vectors, by the theme encoder that ships with the package."""

import hashlib
import json
import threading
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from semtree.core.passages import Passage
from semtree.util import paths
from semtree.util.files import read_bytes

if TYPE_CHECKING:
    from semtree.nn.theme_encoder import KnownNames, ThemeEncoder

Embeddings = NDArray[np.int8]  # [opinion, size]; each row has a scale of its own, which is not kept
Vectors = NDArray[np.float32]  # of unit length, so that a product is a cosine

_LOADING = threading.Lock()


@cache
def _loaded() -> "ThemeEncoder":
    from semtree.nn.theme_encoder import ThemeEncoder  # imports PyTorch and transformers

    return ThemeEncoder.load(paths.THEME_ENCODER)


def _encoder() -> "ThemeEncoder":
    with _LOADING:
        return _loaded()


@cache
def encoder_fingerprint() -> str:
    """Identify the encoder's tuned weights. Embeddings of two encoders cannot be compared."""
    from semtree.nn.theme_encoder import ADAPTER

    return hashlib.sha256(read_bytes(paths.THEME_ENCODER / ADAPTER)).hexdigest()[:16]


def embed(passages: Sequence[Passage]) -> Embeddings:
    """Embed texts, each with the spans of an opinion and its target if it has them."""
    found = _encoder().embed(passages)
    return np.rint(found * (127 / np.abs(found).max(axis=1, keepdims=True))).astype(np.int8)


def in_space(embeddings: Embeddings, space: Literal["theme", "issue"]) -> Vectors:
    """Project embeddings into the space where themes are compared, or issues."""
    return unit(embeddings.astype(np.float32) @ _projection(space))


@cache
def _projection(space: str) -> NDArray[np.float32]:
    encoder = _encoder()
    return (encoder.theme_projection if space == "theme" else encoder.issue_projection).matrix()


def unit(vectors: NDArray[np.float32]) -> Vectors:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)


def heading_vectors(headings: Sequence[str]) -> Vectors:
    return in_space(embed(list(map(Passage, headings))), "theme")


@cache
def known_names() -> "KnownNames":
    from semtree.nn.theme_encoder import NAMES, KnownNames

    return KnownNames(**json.loads(read_bytes(paths.THEME_ENCODER / NAMES)))


@cache
def known_heading_vectors() -> Vectors:
    return heading_vectors(list(known_names().themes))
