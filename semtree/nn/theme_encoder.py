"""Embed opinions and theme headings, so that the same point in other words lies together.

A sentence is encoded once. Each of its opinions is a weighted mean of the token states: of the
opinion's own words, of its target and of the whole sentence. Two linear projections of that
embedding give the spaces in which themes and issues are compared.
"""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import peft
import safetensors.torch
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import normalize

from semtree.core.passages import Passage, Span
from semtree.nn.encoders.encoding import pad_rows
from semtree.nn.encoders.packed import PackedBert, can_pack
from semtree.nn.encoders.pretrained import load_base
from semtree.nn.encoders.transformer import merge_lora
from semtree.nn.runtime.batching import by_length
from semtree.nn.runtime.inference import inference
from semtree.nn.runtime.threads import map_batches
from semtree.nn.weights import StoredModule, Weights
from semtree.store.bases import BUNDLED_BASE
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically

FORMAT = "1"
ADAPTER = "adapter.safetensors"
NAMES = "names.json"
_ADAPTER_RANK, _PROJECTION_RANK = 12, 64
_MOST_TOKENS = 160
_SENTENCE_WEIGHT, _TARGET_WEIGHT = 0.3, 0.3  # the opinion's own words have the rest


class KnownNames(NamedTuple):
    """The labels that the encoder was tuned on, which can name what it finds in a file."""

    themes: dict[str, int]  # each with the number of domains that have it
    issues: dict[str, list[str]]  # the common ones, by polarity


class Projection(nn.Module):
    """The identity plus a low-rank map, onto the unit sphere."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.down = nn.Linear(size, _PROJECTION_RANK, bias=False)
        self.up = nn.Linear(_PROJECTION_RANK, size, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, embeddings: Tensor) -> Tensor:
        return normalize(embeddings + self.up(self.down(embeddings)), dim=-1)

    def matrix(self) -> NDArray[np.float32]:
        """Return the map, to multiply rows by."""
        change = (self.up.weight @ self.down.weight).detach().cpu()
        return (torch.eye(len(change)) + change.T).numpy()


class ThemeEncoder(StoredModule):
    """The bundled sentence encoder with a LoRA adapter. A new one is untuned."""

    def __init__(self) -> None:
        super().__init__()
        _, self._tokenizer, model, _ = load_base(BUNDLED_BASE, None, None)
        adapters = peft.LoraConfig(
            r=_ADAPTER_RANK,
            lora_alpha=2 * _ADAPTER_RANK,
            target_modules=r"encoder\..*(query|key|value|dense)",
        )
        self.model = peft.inject_adapter_in_model(adapters, model)
        self.size: int = model.config.hidden_size
        self.theme_projection, self.issue_projection = Projection(self.size), Projection(self.size)
        self._packed: PackedBert | None = None
        self._lock = threading.Lock()  # fast tokenizers are not thread-safe

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Load a tuned encoder for use on the processor."""
        with torch.random.fork_rng(devices=[]):
            encoder = cls()
        try:
            weights = safetensors.torch.load_file(folder / ADAPTER)
        except (OSError, safetensors.SafetensorError) as error:
            raise SemtreeError(f"cannot read {folder / ADAPTER}; reinstall semtree") from error
        if weights.keys() != encoder.own_weights().keys():
            raise SemtreeError(f"{folder / ADAPTER} is not the adapter of a theme encoder")
        encoder.load_state_dict(weights, strict=False)
        encoder.eval().use_int8(training=False)
        return encoder

    def save(self, folder: Path) -> None:
        weights = {name: w.cpu().half() for name, w in self.own_weights().items()}
        write_atomically(folder / ADAPTER, safetensors.torch.save(weights, {"format": FORMAT}))

    @torch.no_grad()
    def scale_tuning(self, share: float) -> None:
        """Keep only a share of what tuning has added to each of the base's linear maps."""
        for name, weight in self.named_parameters():
            if ".lora_B." in name or name.endswith("projection.up.weight"):
                weight.mul_(share)

    def own_weights(self) -> Weights:
        return {name: w.detach() for name, w in self.named_parameters() if w.requires_grad}

    def use_int8(self, *, training: bool) -> None:
        """Multiply in integers from now on, if that suits the device."""
        if can_pack(self.model):
            self._packed = PackedBert.in_integers(self.model, merged=not training)
        elif not training:
            merge_lora(self.model)

    def forward(self, passages: Sequence[Passage]) -> Tensor:
        """Return unit embeddings [passage, size], from one batch."""
        return self._embeddings(self._tokenized(passages))

    def embed(self, passages: Sequence[Passage]) -> NDArray[np.float32]:
        """Return unit embeddings [passage, size] of any number of passages."""
        found = np.zeros((len(passages), self.size), np.float32)
        sentences = self._tokenized(passages) if passages else []

        def fill(batch: list[int]) -> None:
            chosen = [sentences[at] for at in batch]
            with inference(self):
                found[sorted(at for s in chosen for at in s.weights)] = self._embeddings(
                    chosen
                ).numpy()

        list(map_batches(fill, by_length([len(sentence.tokens) for sentence in sentences])))
        return found

    def _tokenized(self, passages: Sequence[Passage]) -> list["_Sentence"]:
        texts = list(dict.fromkeys(passage.quote for passage in passages))
        with self._lock:
            encoded = self._tokenizer(
                [text.encode(errors="replace").decode() for text in texts],
                truncation=True,
                max_length=_MOST_TOKENS,
                return_offsets_mapping=True,
                split_special_tokens=True,
            )
        sentences = dict(zip(texts, (_Sentence(ids, {}) for ids in encoded.input_ids), strict=True))
        offsets = dict(zip(texts, map(np.array, encoded.offset_mapping), strict=True))
        for at, passage in enumerate(passages):
            sentences[passage.quote].weights[at] = _pooling_weights(passage, offsets[passage.quote])
        return list(sentences.values())

    def _embeddings(self, sentences: Sequence["_Sentence"]) -> Tensor:
        """Return the embeddings of some sentences' passages, in the passages' order."""
        rows = [sentence.tokens for sentence in sentences]
        if self._packed:
            _, states = self._packed(rows, 0)
        else:
            ids = pad_rows(rows, -1).to(self.model.device)
            states = self.model(
                ids.clamp(min=0), attention_mask=(ids >= 0).long()
            ).last_hidden_state
        owners = sorted((at, row) for row, s in enumerate(sentences) for at in s.weights)
        weights = np.zeros((len(owners), 1, states.shape[1]), np.float32)
        for place, (at, row) in enumerate(owners):
            weights[place, 0, : len(rows[row])] = sentences[row].weights[at]
        pooled = torch.from_numpy(weights).to(states.device) @ states[[row for _, row in owners]]
        return normalize(pooled[:, 0], dim=-1)


class _Sentence(NamedTuple):
    tokens: list[int]
    weights: dict[int, NDArray[np.float64]]  # of the tokens, by the position of each passage


def _pooling_weights(passage: Passage, offsets: NDArray[np.intp]) -> NDArray[np.float64]:
    """A missing target leaves its weight to the opinion, and a missing opinion to the sentence."""

    def mean_over(span: Span | None, otherwise: NDArray[np.float64]) -> NDArray[np.float64]:
        start, end = span or (0, 0)
        inside = (offsets[:, 0] < end) & (start < offsets[:, 1])
        return inside / inside.sum() if inside.any() else otherwise

    sentence = np.full(len(offsets), 1 / len(offsets))
    opinion = mean_over(passage.opinion, sentence)
    target = mean_over(passage.target, opinion)
    own_weight = 1 - _SENTENCE_WEIGHT - _TARGET_WEIGHT
    return _SENTENCE_WEIGHT * sentence + _TARGET_WEIGHT * target + own_weight * opinion
