"""Save a network to a model folder, and fill one from it."""

from pathlib import Path

import safetensors.torch
from torch import Tensor, nn

from semtree.errors import SemtreeError
from semtree.files import write_atomically
from semtree.nn.vectors import shared_vectors
from semtree.storage import SETTINGS, WEIGHTS, Header


class StoredModule(nn.Module):
    def own_weights(self) -> dict[str, Tensor]:
        """Return what a model folder stores."""
        return dict(self.state_dict())


def save_network(folder: Path, network: StoredModule, manifest: Header) -> None:
    """Write 16-bit weights, then the settings that make the folder a model."""
    weights = {name: w.half().cpu().contiguous() for name, w in network.own_weights().items()}
    write_atomically(folder / WEIGHTS, safetensors.torch.save(weights))
    write_atomically(folder / SETTINGS, manifest.model_dump_json(indent=1).encode() + b"\n")


def read_weights(folder: Path) -> dict[str, Tensor]:
    try:
        return safetensors.torch.load_file(folder / WEIGHTS)
    except (OSError, safetensors.SafetensorError) as error:
        raise SemtreeError(f"{folder / WEIGHTS} is missing or damaged: {error}") from error


def load_weights(folder: Path, manifest: Header, network: StoredModule) -> None:
    if manifest.vectors and manifest.vectors != shared_vectors().fingerprint:
        raise SemtreeError(f"{folder} was trained on other word vectors than this semtree has")
    weights = read_weights(folder)
    expected = {name: w.shape for name, w in network.own_weights().items()}
    if expected != {name: w.shape for name, w in weights.items()}:
        raise SemtreeError(f"the weights in {folder} do not fit its settings or its encoder")
    if not all(w.isfinite().all() for w in weights.values()):
        raise SemtreeError(f"{folder / WEIGHTS} is damaged: it holds values that are not finite")
    network.load_state_dict(weights, strict=False)
    network.eval()
