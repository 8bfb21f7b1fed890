"""BERT in 8 bits, against the same network in floats."""

import pytest
import torch
import transformers

from semtree.core.settings import TransformerSettings
from semtree.nn import int8, pretrained, transformer

SENTENCES = [["not", "good"], ["good"], ["good", "not", "good", "good"], ["good", "not"]]


@pytest.fixture(autouse=True, params=["vnni", "avx"])
def kernel(request, monkeypatch):
    if request.param == "avx" and not int8.has_avx():
        pytest.skip("needs an x86 processor with AVX2")
    monkeypatch.setattr(int8, "has_vnni", lambda: request.param == "vnni")


def test_the_largest_products_do_not_overflow():
    weight = torch.ones(32, 768) * torch.tensor([1, -1]).repeat(16)[:, None]
    values = weight[:5] * 3
    torch.testing.assert_close(int8.Int8Map(weight)(values), values @ weight.T)


def test_a_product_and_its_gradient_are_close_to_exact_ones():
    torch.manual_seed(0)
    exact = torch.nn.Linear(64, 48)
    values, pull = torch.randn(21, 64, requires_grad=True), torch.randn(21, 48)
    pull[0] = 0
    both = int8.Int8Map(exact.weight, exact.bias)(values), exact(values)
    torch.testing.assert_close(*both, atol=0.03, rtol=0)
    torch.testing.assert_close(
        *(torch.autograd.grad(y, values, pull) for y in both), atol=0.03, rtol=0
    )
    assert not torch.equal(*both)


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


@pytest.mark.parametrize("kernel", ["avx"], indirect=True)
def test_without_vnni_a_model_that_trained_in_integers_explains_in_floats(encoder):
    exact = encoder(SENTENCES)
    encoder.use_int8(training=True)
    encoder.use_int8(training=False)
    assert torch.equal(encoder(SENTENCES).top, exact.top)


@pytest.mark.parametrize(
    ("kernel", "training"), [("vnni", False), ("vnni", True), ("avx", True)], indirect=["kernel"]
)
def test_packed_layers_match_the_librarys_and_ignore_the_batch(encoder, training):
    exact = encoder(SENTENCES)
    encoder.use_int8(training=training)
    rough = encoder(SENTENCES)
    torch.testing.assert_close(rough, exact, atol=0.1, rtol=0)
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


def test_training_stays_in_floats_if_pytorch_lacks_the_kernel(monkeypatch):
    monkeypatch.setattr(int8, "has_vnni", lambda: False)
    monkeypatch.setattr(torch.ops, "onednn", object())
    assert not int8.suits(training=True)
