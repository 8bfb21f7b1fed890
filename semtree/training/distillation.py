"""Examples whose labels are a teacher model's probabilities."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import safetensors.torch
import torch
from tqdm import trange

from semtree.errors import SemtreeError
from semtree.files import write_atomically
from semtree.grammar import CLASSES
from semtree.model import Model
from semtree.training.examples import Example, Sentence

_CHUNK = 1_000  # sentences between saves


def distil(teacher: str, sentences: Sequence[Sentence], folder: Path) -> list[Example]:
    """Label sentences. The labels are kept in the folder as they come, so that a run resumes."""
    digest = zlib.crc32(repr((teacher, [sentence.forms for sentence in sentences])).encode())
    path = folder / f"teacher-{digest:08x}.safetensors"
    try:
        labels = safetensors.torch.load_file(path)["labels"] if path.exists() else torch.empty(0, 3)
    except (KeyError, safetensors.SafetensorError) as error:
        raise SemtreeError(f"{path} is damaged; delete it to label again") from error
    if len(labels) < len(sentences):
        model = Model.load(teacher)
        for start in trange(len(labels), len(sentences), _CHUNK, desc=f"Asking {teacher}"):
            verdicts = model.predict_many(s.forms for s in sentences[start : start + _CHUNK])
            rows = [[verdict.probabilities[name] for name in CLASSES] for verdict in verdicts]
            labels = torch.cat([labels, torch.tensor(rows)])
            write_atomically(path, safetensors.torch.save({"labels": labels}))
    return [
        Example((sentence,), None, maybe_neutral=shares[1] == 0, shares=tuple(shares))
        for sentence, shares in zip(sentences, labels.tolist(), strict=True)
    ]
