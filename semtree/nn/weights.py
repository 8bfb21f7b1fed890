"""Save a network to a model folder, and fill one from it.

A weight with a row for each label or rule is stored row by row, under names such as
`binary/D P -> N`. So the order of a grammar means nothing, and weights carry over between grammars.
"""

import hashlib
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import safetensors.torch
import torch
from torch import Tensor, nn

from semtree.nn.encoders.vectors import shared_vectors
from semtree.store import FORMAT, SETTINGS, WEIGHTS, Header
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically

Weights = dict[str, Tensor]
Rows = Mapping[str, Sequence[str]]  # the names of the rows of some weights
_BLANK = bytes(4_096)  # a block that a failed copy or a crash leaves in a file
_ZEROS = re.compile(r"learned|own\.|forget\.|tensor")  # the syntax models' that start at zero


class StoredModule(nn.Module):
    def own_weights(self) -> Weights:
        """Return what a model folder stores."""
        return dict(self.state_dict())

    def named_rows(self) -> Rows:
        return {}


def by_rows(weights: Weights, rows: Rows) -> Weights:
    """Split each weight that has named rows. One of the wrong size stays whole, and never fits."""
    split: Weights = {}
    for name, weight in weights.items():
        if name in rows and weight.shape[:1] == (len(rows[name]),):
            split |= {f"{name}/{row}": w for row, w in zip(rows[name], weight, strict=True)}
        else:
            split[name] = weight
    return split


def copy_fitting(weights: Weights, network: StoredModule) -> set[str]:
    """Copy the weights, split `by_rows`, that the network has too. Return its names left over."""
    own = by_rows(network.own_weights(), network.named_rows())
    fitting = {n for n, weight in own.items() if n in weights and weights[n].shape == weight.shape}
    with torch.no_grad():
        for name in fitting:
            own[name].copy_(weights[name])
    return set(own) - fitting


def save_network(folder: Path, network: StoredModule, manifest: Header) -> None:
    """Write 16-bit weights, then the settings that make the folder a model."""
    weights = by_rows(network.own_weights(), network.named_rows())
    content = safetensors.torch.save({n: w.half().cpu().clone() for n, w in weights.items()})
    manifest = manifest.model_copy(update={"format": FORMAT, "checksum": _checksum(content)})
    write_atomically(folder / WEIGHTS, content)
    write_atomically(folder / SETTINGS, manifest.model_dump_json(indent=1).encode() + b"\n")


def read_weights(folder: Path, manifest: Header) -> Weights:
    path = folder / WEIGHTS
    try:
        weights = safetensors.torch.load(content := path.read_bytes())
    except (OSError, safetensors.SafetensorError) as error:
        raise SemtreeError(f"{path} is missing or damaged: {error}") from error
    if manifest.checksum and manifest.checksum != _checksum(content):
        raise SemtreeError(f"{path} is damaged: it is not the file that was saved with the model")
    if not manifest.checksum and _has_blanks(weights):
        raise SemtreeError(f"{path} is damaged: part of it is filled with zeros")
    if not all(w.isfinite().all() for w in weights.values()):
        raise SemtreeError(f"{path} is damaged: it holds values that are not finite")
    return weights


def load_weights(
    folder: Path, manifest: Header, network: StoredModule, weights: Weights | None = None
) -> None:
    """Fill the whole network from the folder, or from `weights` that were read from it."""
    if manifest.vectors and manifest.vectors != shared_vectors().fingerprint:
        raise SemtreeError(f"{folder} was trained on other word vectors than this semtree has")
    weights = read_weights(folder, manifest) if weights is None else weights
    unused = {name.partition("/")[0] for name in weights} - set(network.own_weights())
    if copy_fitting(weights, network) or unused:
        raise SemtreeError(f"the weights in {folder} do not fit its settings or its encoder")
    network.eval()


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _has_blanks(weights: Weights) -> bool:
    """Format 1 has no checksum. But most matrices start out random, so none has a blank block."""
    matrices = (w for name, w in weights.items() if w.ndim == 2 and not _ZEROS.search(name))
    return not any(w.any() for w in weights.values()) or any(
        _BLANK in matrix.flatten().view(torch.uint8).numpy().tobytes() for matrix in matrices
    )
