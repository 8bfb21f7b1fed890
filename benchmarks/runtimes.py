"""Each encoder in floats and in our integers, against ONNX Runtime and torchao.

It needs the extra `[runtimes]`.
"""

import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import onnxruntime
import timing
import torch
from onnxruntime.quantization import quantize_dynamic
from torch import Tensor, nn
from torchao.quantization import Int8DynamicActivationInt8WeightConfig, quantize_

import semtree

WARM_UP, ALONE = 20, 30  # sentences; the second are also scored one by one


class Exported(nn.Module):
    """A module that ONNX Runtime runs. Each input is [batch, length, ...]."""

    def __init__(self, module: nn.Module, example: dict[str, Tensor], *, int8: bool) -> None:
        super().__init__()
        self.names = list(example)
        axes = {name: {0: "batch", 1: "length"} for name in example}
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "floats.onnx")
            inputs = tuple(example.values())
            torch.onnx.export(
                module.eval(), inputs, path, input_names=self.names, dynamic_axes=axes, dynamo=False
            )
            if int8:
                quantize_dynamic(path, path := Path(folder, "int8.onnx"), per_channel=True)
            options = onnxruntime.SessionOptions()
            options.intra_op_num_threads = torch.get_num_threads()
            options.add_session_config_entry("session.intra_op.allow_spinning", "0")
            self.session = onnxruntime.InferenceSession(path, options)

    def forward(self, *inputs: Tensor) -> Tensor:
        given = {name: own.numpy() for name, own in zip(self.names, inputs, strict=True)}
        return torch.from_numpy(self.session.run(None, given)[0])


class States(nn.Module):
    """The states that word roles are read from, beside the last ones."""

    def __init__(self, transformer: nn.Module, role_layer: int) -> None:
        super().__init__()
        self.transformer, self.role_layer = transformer, role_layer

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        output = self.transformer(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return torch.cat([output.hidden_states[self.role_layer], output.last_hidden_state], -1)


def without_adapters(transformer: nn.Module) -> nn.Module:
    """Loading has merged them into the weights, so only their wrappers are left to remove."""
    for name, module in list(transformer.named_modules()):
        if hasattr(module, "lora_A"):
            transformer.set_submodule(name, module.get_submodule("base_layer"))
    return transformer


def use_onnx(encoder: Any, *, int8: bool) -> None:
    if hasattr(encoder, "layers"):
        for at, layer in enumerate(encoder.layers):
            states = torch.zeros(2, 5, layer.onward.input_size)
            example = {"states": states, "mirror": torch.zeros(2, 5, dtype=torch.long)}
            encoder.layers[at] = Exported(layer, example, int8=int8)
        return
    example = {"ids": torch.full((2, 5), 9), "mask": torch.ones(2, 5, dtype=torch.long).tril(3)}
    module = States(without_adapters(encoder.model), encoder.role_layer)
    exported = Exported(module, example, int8=int8)

    def forward(input_ids: Tensor, attention_mask: Tensor, **_: object) -> SimpleNamespace:
        low, last = exported(input_ids, attention_mask).chunk(2, -1)
        return SimpleNamespace(last_hidden_state=last, hidden_states={encoder.role_layer: low})

    encoder.model.forward = forward


def use_torchao(encoder: Any) -> None:
    """It has kernels for linear maps only, and so none for an LSTM."""
    quantize_(without_adapters(encoder.model), Int8DynamicActivationInt8WeightConfig())


RUNTIMES: dict[str, Callable[[Any], object]] = {
    "floats": lambda _: None,
    "ours": lambda encoder: encoder.use_int8(training=False),
    "onnx_floats": partial(use_onnx, int8=False),
    "onnx_int8": partial(use_onnx, int8=True),
    "torchao": use_torchao,
}
FOR_LSTMS = ("floats", "onnx_floats", "onnx_int8")


def probabilities(model: semtree.Model, texts: list[str]) -> np.ndarray:
    return np.array([list(v.probabilities.values()) for v in model.predict_many(texts)])


def compared(name: str, texts: list[str], clock: Callable[[], float]) -> dict[str, float]:
    """Return each runtime's speed and verdicts against floats, and how much a batch matters."""
    figures: dict[str, float] = {}
    floats, floats_seconds = np.empty(0), 0.0
    warm_up, texts = texts[:WARM_UP], texts[WARM_UP:]
    for runtime in FOR_LSTMS if "bilstm" in name else RUNTIMES:
        model = semtree.Model.load(name, "cpu", int8=False)
        model.predict_many(texts if "bilstm" in name else warm_up)  # all find the same caches
        RUNTIMES[runtime](model.network.encoder)
        model.predict_many(warm_up)
        start = clock()
        found = probabilities(model, texts)
        seconds = clock() - start
        print(f"{name}, {runtime}: {seconds:.2f} s", file=sys.stderr)
        if runtime == "floats":
            floats, floats_seconds = found, seconds
            continue
        alone = np.concatenate([probabilities(model, [text]) for text in texts[:ALONE]])
        figures |= {
            f"{name}_{runtime}_speed": floats_seconds / seconds,
            f"{name}_{runtime}_same": 100 * np.mean(found.argmax(1) == floats.argmax(1)),
            f"{name}_{runtime}_batch": np.abs(alone - found[:ALONE]).max(),
        }
    return figures


def main() -> None:
    parser = timing.with_data(timing.arguments(__doc__, repeats=1))
    parser.add_argument("--models", nargs="+", default=["bilstm", "roberta"])
    parser.add_argument("--sentences", type=int, default=500)
    parser.add_argument(
        "--processor-time", action="store_true", help="for a busy machine, with OMP_NUM_THREADS=1"
    )
    args = parser.parse_args()
    warnings.simplefilter("ignore")  # the exporter warns of each traced branch
    texts = timing.review_sentences(args.data, WARM_UP + args.sentences)
    clock = time.process_time if args.processor_time else time.perf_counter
    figures: dict[str, float] = {}
    for name in args.models[:1] if args.quick else args.models:
        figures |= compared(name, texts, clock)
    timing.report(figures, as_json=args.json)


if __name__ == "__main__":
    main()
