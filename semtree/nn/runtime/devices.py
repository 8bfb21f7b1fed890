"""Choose where a model runs."""

import os
import warnings
from functools import cache

import torch
from torch import nn

from semtree.util.errors import SemtreeError
from semtree.util.warning import SemtreeWarning

DEVICE_VARIABLE = "SEMTREE_DEVICE"  # what "auto" stands for, if it is set


def choose_device(name: str) -> torch.device:
    """Return the device for "auto", "cpu", "cuda", "cuda:N" or "mps", which is Apple's GPU.

    "auto" takes a CUDA device that passes a trial, or else the processor, with a warning if one
    failed. It never takes Apple's GPU, which is not thread-safe and in some versions of PyTorch
    lacks operations that the models need.
    """
    name = str(name)
    if name == "auto":
        name = os.environ.get(DEVICE_VARIABLE) or "auto"
    if name == "cpu":
        return torch.device(name)
    gpus = _gpus()
    if name == "auto":
        if "cuda" in gpus and (fault := _fault_of("cuda")):
            message = f"the device cuda does not work, so the processor is used: {fault}"
            warnings.warn(message, SemtreeWarning, stacklevel=1)
            return torch.device("cpu")
        return torch.device("cuda" if "cuda" in gpus else "cpu")
    if name not in gpus:
        raise SemtreeError(f"no device {name!r} here: choose auto or {', '.join(['cpu', *gpus])}")
    if fault := _fault_of(name):
        raise SemtreeError(f"the device {name} does not work: {fault}")
    return torch.device(name)


def _gpus() -> list[str]:
    """Return the GPUs that PyTorch reports."""
    if torch.cuda.is_available():
        return ["cuda", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
    return ["mps"] if torch.backends.mps.is_available() else []


@cache
def _fault_of(device: str) -> str | None:
    """A GPU can be reported and yet be too old for this PyTorch, lack a library, or be full."""
    try:
        _trial(torch.device(device))
    except (RuntimeError, AssertionError, TypeError, OSError) as error:
        return (str(error).strip() or type(error).__name__).splitlines()[0]
    return None


def _trial(device: torch.device) -> None:
    """Run the kinds of operation that the encoders and the chart need, and wait for the result."""
    with torch.inference_mode(False), torch.enable_grad(), torch.random.fork_rng(devices=[]):
        lstm = nn.LSTM(4, 4, batch_first=True, bidirectional=True).to(device)
        states, _ = lstm(torch.ones(2, 3, 4, device=device))
        chosen = states.index_select(1, torch.tensor([0, 2], device=device))
        (chosen @ chosen.mT).logsumexp(-1).amax(-1).sum().backward()
        nn.EmbeddingBag(2, 4).to(device)(torch.tensor([[0, 1]], device=device)).sum().backward()
        states.sum().item()
