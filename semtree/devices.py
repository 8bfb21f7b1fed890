"""Choose where a model runs."""

import torch

from semtree.errors import SemtreeError


def choose_device(name: str) -> torch.device:
    """Return the device for "auto", "cpu", "cuda" or "cuda:N"."""
    if name == "auto":
        name = "cuda" if torch.cuda.is_available() else "cpu"
    gpus = [f"cuda:{number}" for number in range(torch.cuda.device_count())]
    known = ["cpu", *(["cuda"] if gpus else []), *gpus]
    if str(name) not in known:
        raise SemtreeError(f"no device {name!r} here: choose auto or {', '.join(known)}")
    return torch.device(name)
