"""Tiny made-up pretrained encoders, and models that need no training."""

import torch

from semtree import read_grammar, store
from semtree.core.settings import NetworkSettings
from semtree.nn.network import Network, load_network
from semtree.nn.weights import by_rows, copy_fitting, save_network
from tests.grammars import EXTENDED, FROZEN

WORDS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "the", "is", "not", ".", "good", "bad"]


def write_base(folder, family="Bert", seed=0, words=WORDS):
    import transformers  # slow to import

    torch.manual_seed(seed)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2}
    config = getattr(transformers, f"{family}Config")(
        vocab_size=len(words), intermediate_size=16, pad_token_id=0, **sizes
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab={w: n for n, w in enumerate(words)}).save_pretrained(folder)
    return folder


def write_model(folder, base, own=None):
    """Its settings call the base `own`, by default by its folder."""
    encoder = {"kind": "transformer", "base": own or str(base), "rank": 2}
    settings = NetworkSettings(grammar=EXTENDED.name, encoder=encoder)
    network = Network(settings, EXTENDED, str(base))
    manifest = store.Manifest(
        name=folder.name, network=settings, base=network.encoder.base, grammar=EXTENDED
    )
    folder.mkdir()
    save_network(folder, network, manifest)
    return folder


def write_wide_model(folder):
    """The frozen model under the widest grammar, whose further labels and rules are untrained."""
    manifest, frozen = load_network(FROZEN, None)
    torch.manual_seed(0)
    network = Network(manifest.network, grammar := read_grammar("wide"))
    copy_fitting(by_rows(frozen.own_weights(), frozen.named_rows()), network)
    folder.mkdir()
    save_network(folder, network, manifest.model_copy(update={"grammar": grammar}))
    return folder
