"""Find, load and identify the pretrained encoder that a model's adapters need."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import safetensors
import transformers

from semtree.nn.encoders.bundled_base import load_bundled
from semtree.store import BaseIdentity
from semtree.store.bases import BASE_VARIABLE, BUNDLED_BASE, source_of
from semtree.util import paths
from semtree.util.errors import SemtreeError


class Pretrained(NamedTuple):
    source: str
    tokenizer: Any
    model: Any
    identity: BaseIdentity


def load_base(own: str, given: str | None, expected: BaseIdentity | None) -> Pretrained:
    """Load the base that is `given`, or else a folder in SEMTREE_BASE, or else the model's own."""
    source = own if own == BUNDLED_BASE else given or source_of(own, expected)
    try:
        tokenizer, model = _load(source)
    except safetensors.SafetensorError as error:
        raise SemtreeError(f"the encoder {source} is damaged; download it again") from error
    except Exception as error:  # the hub's client and its proxies each have errors of their own
        if isinstance(error, ImportError) and "socksio" in str(error):
            cause = "your SOCKS proxy needs socksio: install semtree with its extra [socks]"
            raise SemtreeError(f"cannot download the encoder {source}, as {cause}") from error
        raise SemtreeError(
            f"cannot load the encoder {source}: connect to the network to download it once, or "
            f"name a folder that holds it and its tokenizer with --base or {BASE_VARIABLE}; "
            "running mini or a bilstm model needs neither"
        ) from error
    found = BaseIdentity(family=model.config.model_type, fingerprint=_fingerprint(tokenizer, model))
    if expected and found != expected:
        if source == own:
            raise SemtreeError(
                f"the encoder {own} is damaged, or has changed since this model was trained on it"
            )
        raise SemtreeError(
            f"the encoder {source} is damaged, or is not {own}, which this model was trained on"
        )
    return Pretrained(source, tokenizer, model, found)


@contextmanager
def _quiet(*, downloading: bool = False) -> Iterator[None]:
    """The report of unused pre-training heads is only noise, as is any bar but a download's."""
    logging = transformers.utils.logging
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    if hides_bars := logging.is_progress_bar_enabled() and not downloading:
        logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if hides_bars:
            logging.enable_progress_bar()


def _load(source: str) -> tuple[Any, Any]:
    """Try the cache first, so that a model once used needs no network."""
    if source == BUNDLED_BASE:
        return load_bundled(paths.MINILM)
    try:
        with _quiet():
            return _from_pretrained(source, local_files_only=True)
    except (OSError, ValueError):
        with _quiet(downloading=True):
            return _from_pretrained(source, local_files_only=False)


def _from_pretrained(source: str, *, local_files_only: bool) -> tuple[Any, Any]:
    options = {"local_files_only": local_files_only, "trust_remote_code": False}
    # Unless told not to, transformers downloads and runs compiled kernels from the hub.
    model = transformers.AutoModel.from_pretrained(
        source, use_safetensors=True, use_kernels=False, **options
    )
    tokenizer = transformers.AutoTokenizer.from_pretrained(source, **options)
    if 2 * len(tokenizer) < model.config.vocab_size:  # transformers makes up an empty one
        raise OSError("the tokenizer's files are missing")
    return tokenizer, model.float()


def _fingerprint(tokenizer: Any, model: Any) -> str:
    """Sum up the vocabulary and the weights, but the pooler's: it is unused, and may be random.

    Neither the weights' names nor their order count, since transformers may change those.
    """
    weights = (w.detach() for name, w in model.named_parameters() if "pooler" not in name)
    sums = sorted(zlib.crc32(weight.contiguous().numpy()) for weight in weights)
    vocabulary = json.dumps(sorted(tokenizer.get_vocab().items()))
    return f"{zlib.crc32(repr(sums).encode()):08x}{zlib.crc32(vocabulary.encode()):08x}"
