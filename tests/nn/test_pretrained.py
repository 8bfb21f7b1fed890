"""A model runs only on the pretrained encoder that it was trained on."""

import os
import shutil

import pytest

import semtree
from semtree import SemtreeError, store
from tests.bases import WORDS, write_base, write_model
from tests.released.frozen import MODELS

pytestmark = pytest.mark.slow
TEXT = "the good is not bad."


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return write_base(tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="module")
def folder(base, tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("models") / "tiny", base)


@pytest.fixture(autouse=True)
def no_base_in_the_environment(monkeypatch):
    monkeypatch.delenv("SEMTREE_BASE", raising=False)


def refusal(model, **options):
    with pytest.raises(SemtreeError, match=r"^[^\n]+$") as caught:
        semtree.load(model, **options)
    return str(caught.value)


def test_loading_shows_no_bar(folder, capsys):
    semtree.load(folder)
    assert capsys.readouterr().err == ""


def test_a_copy_of_the_base_gives_the_same_result(folder, base, tmp_path):
    copy = shutil.copytree(base, tmp_path / "copy")
    assert semtree.load(folder, base=copy).explain(TEXT) == semtree.load(folder).explain(TEXT)


@pytest.mark.parametrize(
    "difference", [{"seed": 1}, {"words": [*WORDS[:-2], "bad", "good"]}, {"family": "Roberta"}]
)
def test_another_base_is_named(folder, base, tmp_path, difference):
    other = write_base(tmp_path / "other", **difference)
    assert f"{other} is damaged, or is not {base}" in refusal(folder, base=other)


@pytest.mark.parametrize("filled", [False, True], ids=["cut short", "filled with zeros"])
def test_a_damaged_base_is_named(folder, base, tmp_path, filled):
    path = shutil.copytree(base, tmp_path / "copy") / "model.safetensors"
    content = path.read_bytes()
    path.write_bytes(content[:-20_000] + bytes(20_000 * filled))
    assert f"{path.parent} is damaged" in refusal(folder, base=path.parent)


def test_format_1_on_the_known_base_gets_the_same_check(base, tmp_path):
    path = shutil.copytree(MODELS / "transformer", tmp_path / "old") / store.SETTINGS
    path.write_text(path.read_text().replace("tiny-bert", "google-bert/bert-base-uncased"))
    assert "is not google-bert/bert-base-uncased" in refusal(path.parent, base=base)


def test_the_variable_is_passed_over_for_another_family(folder, base, tmp_path, monkeypatch):
    expected = semtree.load(folder).explain(TEXT)
    roberta = write_base(tmp_path / "roberta", "Roberta")
    monkeypatch.setenv("SEMTREE_BASE", str(roberta))
    assert semtree.load(folder).explain(TEXT) == expected
    other = write_base(tmp_path / "other", seed=1)
    monkeypatch.setenv("SEMTREE_BASE", os.pathsep.join(map(str, (roberta, other))))
    assert str(other) in refusal(folder)


def test_a_socks_proxy_without_its_extra_is_named(folder, monkeypatch):
    def download(*_, **__):
        raise ImportError("Using SOCKS proxy, but the 'socksio' package is not installed.")

    monkeypatch.setattr("transformers.AutoModel.from_pretrained", download)
    with pytest.raises(SemtreeError, match=r"SOCKS proxy.*extra \[socks]"):
        semtree.load(folder)


def test_albert_is_refused(tmp_path):
    albert = write_base(tmp_path / "albert", "Albert")
    with pytest.raises(SemtreeError, match=r"^[^\n]*\(albert\) is not supported[^\n]*$"):
        write_model(tmp_path / "model", albert)
