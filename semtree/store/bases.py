"""Where a model's pretrained encoder comes from, and whether it needs a download."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from semtree.store.folders import is_syntax, read_manifest
from semtree.store.manifests import BaseIdentity, Manifest

BASE_VARIABLE = "SEMTREE_BASE"
BUNDLED_BASE = "minilm"  # it ships with semtree, and no folder stands in for it
_FAMILIES = {"google-bert/bert-base-uncased": "bert", "FacebookAI/roberta-base": "roberta"}
MEGABYTES = {"google-bert/bert-base-uncased": 440, "FacebookAI/roberta-base": 500}


class Base(NamedTuple):
    name: str  # as the model's settings give it
    source: str  # that, or a folder in SEMTREE_BASE

    @property
    def megabytes(self) -> int | None:
        """The size of its download, if that is known."""
        return MEGABYTES.get(self.name)

    def is_on_machine(self) -> bool:
        from huggingface_hub import try_to_load_from_cache

        if Path(self.source).is_dir():
            return True
        with suppress(ValueError):  # neither a folder nor a name on the hub
            return isinstance(try_to_load_from_cache(self.source, "model.safetensors"), str)
        return False


def base_of(folder: Path) -> Base | None:
    """Return the pretrained encoder that the model in a folder needs from elsewhere, if any."""
    if is_syntax(folder):
        return None
    manifest = read_manifest(folder, Manifest)
    if (encoder := manifest.network.encoder).kind != "transformer" or encoder.base == BUNDLED_BASE:
        return None
    return Base(encoder.base, source_of(encoder.base, manifest.base))


def source_of(own: str, expected: BaseIdentity | None) -> str:
    """SEMTREE_BASE may list a folder for each family. One of another family is passed over."""
    family = expected.family if expected else _family_of(own)
    listed = filter(None, os.environ.get(BASE_VARIABLE, "").split(os.pathsep))
    return next((x for x in listed if not family or _family_of(x) in (family, None)), own)


def _family_of(source: str) -> str | None:
    if source in _FAMILIES:
        return _FAMILIES[source]
    with suppress(OSError, ValueError, KeyError, TypeError):
        return str(json.loads((Path(source) / "config.json").read_bytes())["model_type"])
    return None
