"""Model folders: `settings.json` and `weights.safetensors`. Nothing is ever unpickled."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from semtree.core.settings import first_problem
from semtree.store import format1
from semtree.store.manifests import FORMAT, Header, Manifest
from semtree.util import paths
from semtree.util.errors import SemtreeError
from semtree.util.files import read_bytes

SETTINGS = "settings.json"
WEIGHTS = "weights.safetensors"
CARD = "README.md"
MODELS_VARIABLE = "SEMTREE_MODELS"

H = TypeVar("H", bound=Header)


def shipped() -> dict[str, Path]:
    """Return the folder of each sentiment model that comes with the package, the default first."""
    folders = [file.parent for file in paths.TRAINED_MODELS.glob(f"*/{SETTINGS}")]
    folders.sort(key=lambda folder: (folder.name != paths.DEFAULT_MODEL, folder.name))
    return {folder.name: folder for folder in folders if folder != paths.PARSER}


def offered() -> dict[str, Path]:
    """Return the app's semantic-tree models: the shipped ones, and any it was started with."""
    folders = {name: folder for name, folder in shipped().items() if not is_syntax(folder)}
    for given in filter(None, os.environ.get(MODELS_VARIABLE, "").split(os.pathsep)):
        name = Path(given).name
        while name in folders:
            name += " (yours)"
        folders[name] = Path(given)
    return folders


def locate(model: str | Path) -> Path:
    """Return the folder for a shipped name or a path. A `Path` is always taken as a folder."""
    known = shipped()
    if isinstance(model, str) and model in known:
        return known[model]
    with suppress(OSError, RuntimeError):  # a name too long for a path, or an unknown ~user
        if (Path(model).expanduser() / SETTINGS).is_file():
            return Path(model).expanduser()
    raise SemtreeError(
        f"no model {str(model)!r}: name one of {', '.join(known)}, or a folder with a {SETTINGS}"
    )


def fingerprint(folder: Path) -> str:
    """Identify the content of a model folder."""
    content = b"".join(read_bytes(folder / name) for name in (SETTINGS, WEIGHTS))
    return hashlib.sha256(content).hexdigest()[:16]


def is_syntax(folder: Path) -> bool:
    return _content(folder).get("kind") == "syntax"


def model_name(folder: Path) -> str:
    """Return the name that a folder's model has once it is loaded."""
    return str(_content(folder).get("name", ""))


def description(folder: Path) -> str:
    return str(_content(folder).get("description", ""))


def _content(folder: Path) -> dict[str, Any]:
    path = folder / SETTINGS
    try:
        content = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise SemtreeError(f"cannot read {path}: {error}") from error
    if not isinstance(content, dict) or not isinstance(content.get("format"), int):
        raise SemtreeError(f"{path} is not the settings of a semtree model")
    if content["format"] > FORMAT:
        raise SemtreeError(f"{folder} has the newer format {content['format']}; upgrade semtree")
    if content.get("kind") == "tagger":
        raise SemtreeError(
            f"{folder} holds a tagger of semtree 0.1.0, a model with no tree that later versions "
            "cannot run; evaluate it with 0.1.0, and for a teacher name a semantic-tree model"
        )
    return content


def read_manifest(folder: Path, schema: type[H]) -> H:
    path, content = folder / SETTINGS, _content(folder)
    if content.get("kind") != (kind := schema.model_fields["kind"].default):
        raise SemtreeError(f"{folder} holds a model of the kind {content.get('kind')}, not {kind}")
    try:
        if schema is Manifest and content["format"] == 1:
            content = format1.migrated(content)
        return schema.model_validate(content)
    except (LookupError, TypeError, AttributeError) as error:
        raise SemtreeError(f"{path} is not valid: {error}") from error
    except ValidationError as error:
        raise SemtreeError(f"{path} is not valid: {first_problem(error)}") from error
