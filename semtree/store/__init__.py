"""Model folders: where they are, what their settings hold, and how older formats are read."""

from semtree.store.folders import (
    CARD,
    DEFAULT_MODEL,
    MODELS_VARIABLE,
    SETTINGS,
    WEIGHTS,
    description,
    fingerprint,
    is_syntax,
    locate,
    offered,
    read_manifest,
    shipped,
)
from semtree.store.manifests import (
    FORMAT,
    BaseIdentity,
    Header,
    Manifest,
    ParserManifest,
    SyntaxManifest,
)

__all__ = [
    "CARD",
    "DEFAULT_MODEL",
    "FORMAT",
    "MODELS_VARIABLE",
    "SETTINGS",
    "WEIGHTS",
    "BaseIdentity",
    "Header",
    "Manifest",
    "ParserManifest",
    "SyntaxManifest",
    "description",
    "fingerprint",
    "is_syntax",
    "locate",
    "offered",
    "read_manifest",
    "shipped",
]
