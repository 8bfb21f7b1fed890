"""all-MiniLM-L6-v2 as it ships with semtree: each matrix in 8 bits, with a scale for each row.

To build the folder: python -m semtree.nn.encoders.bundled_base OUTPUT
"""

import sys
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
import transformers

from semtree.store import WEIGHTS

_ORIGINAL = "sentence-transformers/all-MiniLM-L6-v2"
_SCALES = "/scales"


def load_bundled(folder: Path) -> tuple[Any, Any]:
    """Return the tokenizer, and the encoder with its weights as floats."""
    stored = safetensors.torch.load_file(folder / WEIGHTS)
    weights = {
        name: weight.float() * stored.get(name + _SCALES, 1.0)
        for name, weight in stored.items()
        if not name.endswith(_SCALES)
    }
    config = transformers.BertConfig.from_pretrained(folder)
    with torch.random.fork_rng(devices=[]):
        model = transformers.BertModel(config, add_pooling_layer=False).eval()
    model.load_state_dict(weights, assign=True)
    return transformers.AutoTokenizer.from_pretrained(folder), model


def build(folder: Path) -> None:
    model = transformers.BertModel.from_pretrained(_ORIGINAL, add_pooling_layer=False)
    stored = {}
    for name, weight in model.state_dict().items():
        if weight.ndim == 2:
            scales = stored[name + _SCALES] = weight.abs().amax(1, keepdim=True) / 127 + 1e-12
            weight = (weight / scales).round().to(torch.int8)
        stored[name] = weight
    model.config.save_pretrained(folder)
    transformers.AutoTokenizer.from_pretrained(_ORIGINAL).save_pretrained(folder)
    safetensors.torch.save_file(stored, folder / WEIGHTS)


if __name__ == "__main__":
    build(Path(sys.argv[1]))
