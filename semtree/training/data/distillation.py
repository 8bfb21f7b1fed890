"""Examples whose labels are a teacher model's probabilities."""

import zlib
from collections.abc import Sequence

import safetensors.torch
import torch
from tqdm import trange

from semtree.core.grammar import CLASSES
from semtree.models.semantic.model import Model
from semtree.training.data.examples import Example, Sentence
from semtree.training.data.unlabelled import Teacher
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically

_CHUNK = 1_000  # sentences between saves


def distil(teacher: Teacher, sentences: Sequence[Sentence]) -> list[Example]:
    """Label sentences. The labels are saved as they come, so that a run resumes."""
    digest = zlib.crc32(repr((teacher.model, [sentence.forms for sentence in sentences])).encode())
    path = teacher.folder / f"teacher-{digest:08x}.safetensors"
    try:
        labels = safetensors.torch.load_file(path)["labels"] if path.exists() else torch.empty(0, 3)
    except (KeyError, safetensors.SafetensorError) as error:
        raise SemtreeError(f"{path} is damaged; delete it to label again") from error
    if len(labels) < len(sentences):
        model = Model.load(teacher.model, teacher.device, teacher.base)
        for start in trange(len(labels), len(sentences), _CHUNK, desc=f"Asking {teacher.model}"):
            verdicts = model.predict_many(s.forms for s in sentences[start : start + _CHUNK])
            rows = [[verdict.probabilities[name] for name in CLASSES] for verdict in verdicts]
            labels = torch.cat([labels, torch.tensor(rows)])
            write_atomically(path, safetensors.torch.save({"labels": labels}))
    return [
        Example((sentence,), None, maybe_neutral=shares[1] == 0, shares=tuple(shares))
        for sentence, shares in zip(sentences, labels.tolist(), strict=True)
    ]
