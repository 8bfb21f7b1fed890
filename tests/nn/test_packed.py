"""BERT without padding, in integers or in floats, against the library's own layers."""

import pytest
import torch
import transformers

from semtree.core.settings import TransformerSettings
from semtree.nn.encoders import pretrained, transformer
from semtree.nn.runtime import int8, int16

SENTENCES = [["not", "good"], ["good"], ["good", "not", "good", "good"], ["good", "not"]]
MAPS = pytest.mark.parametrize("kind", [int8.Int8Map, int16.Int16Map])


@MAPS
def test_the_largest_products_do_not_overflow(kind):
    weight = torch.ones(32, 3072) * torch.tensor([1, -1]).repeat(16)[:, None]
    values = weight[:5] * 3
    torch.testing.assert_close(kind(weight)(values), values @ weight.T, rtol=2e-3, atol=0)


@pytest.mark.parametrize(("kind", "error"), [(int8.Int8Map, 0.03), (int16.Int16Map, 0.002)])
@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(21, 64, 48), (1, 7, 3), (700, 301, 65)])
def test_a_product_is_close_to_the_exact_one(kind, error, rows, inputs, outputs):
    torch.manual_seed(0)
    exact, values = torch.nn.Linear(inputs, outputs), torch.randn(rows, inputs)
    values[1:2] = 0
    found = kind(exact.weight, exact.bias)(values)
    torch.testing.assert_close(found, exact(values), atol=error, rtol=0)
    assert not torch.equal(found, exact(values))


def test_16_bits_give_a_row_the_same_result_in_any_batch_and_on_any_threads(monkeypatch):
    torch.manual_seed(0)
    product, values = int16.Int16Map(torch.randn(40, 90)), torch.randn(50, 90)
    alone = torch.cat([product(row) for row in values.split(1)])
    monkeypatch.setattr(int16, "_PRODUCTS_PER_THREAD", 1)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    assert torch.equal(product(values), alone)


def test_16_bits_refuse_rows_of_another_size():
    with pytest.raises(ValueError, match="size"):
        int16.Int16Map(torch.ones(4, 8))(torch.ones(2, 80))


def test_outliers_do_not_coarsen_the_rest_of_their_row():
    torch.manual_seed(0)
    weight, values = torch.randint(-1, 2, (16, 512)).float(), torch.randn(8, 512)
    weight[:, 0] = 1  # so that the weights round exactly
    values[:, 7], values[:, 300], values[0], values[1, 8:] = 60, -45, 0, 0
    coarse, fine = (
        (int8.Int8Map(weight, fine=fine)(values) - values @ weight.T).abs().mean()
        for fine in (False, True)
    )
    assert fine < coarse / 10


@pytest.fixture
def encoder(monkeypatch):
    torch.manual_seed(0)
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "not", "good"]
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(words), num_hidden_layers=2, initializer_range=0.1, **sizes
    )
    tokenizer = transformers.BertTokenizer(vocab={word: at for at, word in enumerate(words)})
    monkeypatch.setattr(pretrained, "_load", lambda _: (tokenizer, transformers.BertModel(config)))
    made = transformer.TransformerEncoder(
        TransformerSettings(kind="transformer", rank=2, frozen_layers=1)
    )
    for weight in made.parameters():
        if weight.requires_grad:
            torch.nn.init.normal_(weight, std=0.2)
    return made.eval()


def test_merged_adapters_give_the_same_states_and_are_merged_once(encoder):
    exact = encoder(SENTENCES)
    before = encoder.model.encoder.layer[1].output.dense.weight.clone()
    encoder.merge_adapters()
    encoder.merge_adapters()
    assert not torch.equal(encoder.model.encoder.layer[1].output.dense.weight, before)
    torch.testing.assert_close(encoder(SENTENCES), exact, atol=1e-4, rtol=0)
    encoder.use_int8(training=False)
    torch.testing.assert_close(encoder(SENTENCES), exact, atol=0.1, rtol=0)


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("vnni", [False, True])
def test_packed_layers_match_the_librarys_and_ignore_the_batch(
    encoder, training, vnni, monkeypatch
):
    monkeypatch.setattr(int8, "has_vnni", lambda: vnni)
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    exact = encoder(SENTENCES)
    encoder.use_int8(training=training)
    rough = encoder(SENTENCES)
    torch.testing.assert_close(rough, exact, atol=0.1 if vnni else 0.002, rtol=0)
    assert not torch.equal(rough.top, exact.top)
    if training:
        weights, pull = (
            [w for w in encoder.parameters() if w.requires_grad],
            torch.randn_like(exact.top),
        )
        found = (torch.autograd.grad(e.top, weights, pull) for e in (rough, exact))
        assert (
            torch.cosine_similarity(*(torch.cat([g.flatten() for g in f]) for f in found), 0) > 0.99
        )
    else:
        assert torch.equal(encoder(SENTENCES[:1]).top[0], rough.top[0, :2])


@pytest.mark.parametrize("rank", [0, 2])
def test_training_in_floats_without_padding_gives_the_librarys_gradients(
    encoder, rank, monkeypatch
):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "AVX2")
    if not rank:
        encoder = type(encoder)(TransformerSettings(kind="transformer", rank=0, frozen_layers=0))
    encoder.model.config.update({"hidden_dropout_prob": 0, "attention_probs_dropout_prob": 0})
    exact, packed = encoder.eval()(SENTENCES), encoder.train()(SENTENCES)
    torch.testing.assert_close(packed, exact)
    weights = [weight for weight in encoder.parameters() if weight.requires_grad]
    pull = torch.randn_like(exact.top)
    found = (torch.autograd.grad(states.top, weights, pull) for states in (packed, exact))
    torch.testing.assert_close(*found, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize(("hidden", "attention"), [(0.2, 0), (0, 0.2)])
def test_training_in_floats_drops_as_much_as_the_library(encoder, hidden, attention, monkeypatch):
    config = encoder.model.config
    config.update({"hidden_dropout_prob": hidden, "attention_probs_dropout_prob": attention})
    encoder.model = transformers.BertModel(config)
    exact, noise = encoder.eval()(SENTENCES * 200).top, []
    for capability in ("AVX2", "DEFAULT"):  # the second leaves the work to the library
        monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda c=capability: c)
        noise.append((encoder.train()(SENTENCES * 200).top - exact).square().mean().item())
    assert noise[0] == pytest.approx(noise[1], rel=0.08)
    assert noise[0] > 1e-3


@pytest.mark.parametrize(("frozen", "lowest"), [(0, "embeddings."), (1, "encoder.layer.1.")])
def test_a_rank_of_0_trains_the_encoders_own_weights_even_if_8_bits_are_asked_for(
    encoder, frozen, lowest
):
    whole = type(encoder)(TransformerSettings(kind="transformer", rank=0, frozen_layers=frozen))
    whole.use_int8(training=True)
    whole(SENTENCES).top.sum().backward()
    trained = {name: w for name, w in whole.model.named_parameters() if w.requires_grad}
    assert next(iter(trained)).startswith(lowest)
    assert all(w.grad is not None and "lora" not in name for name, w in trained.items())


def test_other_processors_stay_in_floats(encoder, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: "DEFAULT")
    exact = encoder(SENTENCES)
    encoder.use_int8(training=False)
    assert torch.equal(encoder(SENTENCES).top, exact.top)
