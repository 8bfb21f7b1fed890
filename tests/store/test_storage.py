import json
import os
import shutil
import subprocess
import sys

import pytest
import torch

import semtree
from semtree import SemtreeError, store
from semtree.nn.encoders.vectors import UNKNOWN, shared_vectors
from semtree.util import paths
from semtree.util.files import write_atomically


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(store.locate("bilstm-paper"), tmp_path / "model")


def test_a_folder_loads_like_a_name(folder, paper_model):
    assert semtree.load(folder).explain("Not good.") == paper_model.explain("Not good.")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 3}, "upgrade semtree"),
        ({"format": None}, "not the settings of a semtree model"),
        ({"vectors": "0"}, "other word vectors"),
        ({"network": {"head_width": 4}}, "do not fit"),
        ({"format": 1, "network": {"grammar": "x"}}, "network.grammar"),
    ],
)
def test_bad_settings(folder, change, message):
    path = folder / store.SETTINGS
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(SemtreeError, match=message):
        semtree.load(folder)


@pytest.mark.parametrize("name", [store.SETTINGS, store.WEIGHTS])
def test_a_truncated_file(folder, name):
    os.truncate(folder / name, 100)
    with pytest.raises(SemtreeError, match=name):
        semtree.load(folder)


def test_an_unknown_model_lists_the_known_ones():
    with pytest.raises(SemtreeError, match="bilstm-paper"):
        semtree.load("lstm")


def test_shipped_models_have_cards_and_keep_to_the_size_budget():
    files = [path for path in paths.TRAINED_MODELS.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} <= {".safetensors", ".json", ".md", ".txt"}
    assert sum(path.stat().st_size for path in files) < 85e6
    assert paths.VECTORS.stat().st_size < 20e6
    for name, folder in store.shipped().items():
        assert (folder / store.WEIGHTS).stat().st_size < (4e6 if "lstm" in name else 8e6)
        assert "Known failures" in (folder / store.CARD).read_text("utf-8")


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "file").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(SemtreeError, match="No space left"):
        write_atomically(path, b"new")
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {"file": "old"}


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("dishwasher", "dishwasher"),
        ("well-made", "well - made"),
        ("terriiiiible", "terrible"),
        ("wondreful", "wonderful"),
        ("😍", "love"),
        ("🍰", "shortcake"),
    ],
)
def test_words_fall_back_on_known_ones(form, words):
    table = shared_vectors()
    assert [table.words[row] for row in table.pieces(form)] == words.split()


def test_the_vocabulary_is_everyday_english_in_order_of_frequency():
    rows = shared_vectors().rows
    assert rows["the"] < rows["house"] < rows["kettle"] < rows["flimsy"] < rows["laggy"]
    assert {"refund", "router", "waitress", "duvet", "gnocchi", "webinar"} <= rows.keys()


def test_a_word_with_no_likeness_is_a_zero_vector():
    table = shared_vectors()
    assert table.pieces("qzxqjvvkw") == (UNKNOWN,)
    assert not table.lookup(torch.tensor([UNKNOWN])).any()


@pytest.mark.slow
def test_a_kill_during_a_write_keeps_the_old_file(tmp_path):
    (path := tmp_path / "file").write_text("old")
    script = """if True:
        import os, pathlib, signal, sys
        from semtree.util.files import replacing
        with replacing(pathlib.Path(sys.argv[1])) as file:
            file.write(b"new" * 100_000)
            os.kill(os.getpid(), signal.SIGKILL)"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == -9
    assert path.read_text() == "old"


@pytest.mark.parametrize("name", ["bilstm", "te-rnn"])
def test_a_folder_with_another_models_weights(tmp_path, name):
    folder = shutil.copytree(store.locate(name), tmp_path / "model")
    shutil.copy(paths.PARSER / store.WEIGHTS, folder)
    with pytest.raises(SemtreeError, match=r"do not fit|not the file that was saved"):
        semtree.load(folder)


@pytest.mark.parametrize("name", sorted(store.shipped()))
def test_a_shipped_model_is_in_the_current_format(name):
    settings = json.loads((store.locate(name) / store.SETTINGS).read_bytes())
    assert settings["format"] == store.FORMAT
