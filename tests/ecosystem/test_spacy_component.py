import shutil

import pytest
import spacy
from spacy.tokens import DocBin

import semtree
import semtree.ecosystem.spacy_component  # tests/test_packaging.py checks the entry point
from tests.released.frozen import DATA

TEXTS = ["The soup isn't tasty. A grim room.", " ", "Grim staff."]
ENTRIES = {"tasty": "P", "grim": "N"}


def pipeline(model="bilstm-paper"):
    nlp = spacy.blank("en")
    nlp.add_pipe("semtree", config={"model": str(model), "lexicon": ENTRIES})
    return nlp


def seen(docs):
    return [
        (doc._.semtree, [(s.text, s.label_, s._.semtree) for s in doc.spans["opinions"]])
        for doc in docs
    ]


def test_docs_get_explanations_and_opinions(paper_model):
    results = paper_model.explain_many(TEXTS, ENTRIES, errors="skip")
    wanted = [(e, [(o.text, o.label, o) for o in e.opinions] if e else []) for e in results]
    assert seen(docs := list(pipeline().pipe(TEXTS))) == wanted
    assert wanted[0][1]
    assert docs[0][:1]._.semtree is None
    assert spacy.blank("en")("Unread.")._.semtree is None


def test_results_survive_a_docbin():
    docs = list(pipeline().pipe(TEXTS))
    stored = DocBin().from_bytes(DocBin(docs=docs).to_bytes())
    assert seen(stored.get_docs(spacy.blank("en").vocab)) == seen(docs)


def test_a_saved_pipeline_holds_its_model(tmp_path):
    nlp = pipeline(folder := shutil.copytree(DATA / "models" / "guided", tmp_path / "mine"))
    wanted = seen(nlp.pipe(TEXTS))
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(folder)
    assert seen(spacy.load(tmp_path / "saved").pipe(TEXTS)) == wanted


@pytest.mark.slow
def test_two_processes_agree_with_one():
    nlp = pipeline()
    wanted = seen(nlp.pipe(TEXTS, batch_size=1))
    assert seen(nlp.pipe(TEXTS, batch_size=1, n_process=2)) == wanted


def test_a_text_that_is_too_long_is_an_error():
    with pytest.raises(semtree.SemtreeError, match="limit"):
        pipeline()("a" * 200_001)


def test_spacys_probe_for_a_model_loads_nothing(tmp_path):
    assert not hasattr(pipeline(tmp_path / "missing").get_pipe("semtree"), "model")
