import shutil

import pytest

import semtree
from semtree import Correction, PinLabel, SemtreeError, store
from semtree.cli import main
from semtree.core.grammar.files import to_toml
from semtree.nn.network import load_network
from semtree.training.teaching import adapting
from semtree.training.teaching import corrections as teaching
from semtree.training.teaching.choosing import AT_ODDS, FREQUENT, Review, worth_correcting
from semtree.training.teaching.gain import Gain
from semtree.training.teaching.grammar_transfer import with_grammar
from semtree.training.teaching.lessons import check_correction, prepare_lessons
from semtree.util import paths
from tests.grammars import FROZEN
from tests.released.frozen import DATA

MODELS = DATA / "models"
HEARSAY = paths.ROOT / "examples" / "hearsay.toml"
NOUNS = "tune song beat album track solo chorus remix riff band".split()  # noqa: SIM905


def pinned(text, verdict=None, **labels):
    pins = (PinLabel(text.index(w), text.index(w) + len(w), x) for w, x in labels.items())
    return Correction(text, tuple(pins), verdict=verdict)


def with_doubt(model, folder):
    """Return a file with the model's own grammar, whichever that is, and the manual's rule."""
    example = HEARSAY.read_text("utf-8")
    content = to_toml(model.grammar).decode() + example[example.index("[labels") :]
    (file := folder / "mine.toml").write_text(content, "utf-8")
    return file


def slang(nouns):
    return [
        pinned(f"The {noun} is {word}.", verdict, **{word: label})
        for noun in nouns
        for word, label, verdict in (("nasty", "P", "positive"), ("nice", "N", "negative"))
    ]


def test_corrections_that_no_tree_satisfies_are_named():
    _, network = load_network(MODELS / "guided", None)
    corrections = [
        pinned("A meh film.", meh="N"),
        Correction("A very good film.", brackets=[(0, 6), (2, 11)], source="f, line 9"),
        pinned("Good", "negative", Good="P"),
        pinned("A dull film.", dul="N"),
        pinned("A fine film.", fine="Q"),
        pinned("A meh film.", meh="D"),
    ]
    lessons, skipped = prepare_lessons(network, corrections)
    assert [lesson.correction for lesson in lessons] == corrections[-1:]
    assert skipped == [
        "correction 1: a later correction of the same text replaces it",
        "f, line 9: no tree of the extended grammar agrees with all of it",
        "correction 3: no tree of the extended grammar agrees with all of it",
        "correction 4: “dul” is not whole words of one sentence",
        "correction 5: the extended grammar has no label Q",
    ]
    assert network.grammar.listed_roles["meh"] == ("D",)


def test_a_correction_is_checked_without_changing_the_model():
    model = semtree.load(MODELS / "guided")
    grammar = model.grammar
    check_correction(model, pinned("A meh film.", meh="D"))
    assert model.grammar is grammar
    with pytest.raises(SemtreeError, match="no tree of the extended grammar"):
        check_correction(model, pinned("Good", "negative", Good="P"))
    with pytest.raises(SemtreeError, match="not whole words"):
        check_correction(model, pinned("A dull film.", dul="N"))


def test_the_interval_of_a_gain():
    # 30 won and 10 lost of 198: the half-width is 1.96 √(41 − 20² / 200) / 200.
    gain = Gain.of([False] * 30 + [True] * 168, [True] * 188 + [False] * 10)
    assert (gain.low, gain.high) == pytest.approx((10 - 6.12, 10 + 6.12), abs=0.01)
    assert gain.doubt is None
    assert "worse" in Gain.of([True] * 20, [False] * 20).doubt
    assert "no better" in Gain.of([True, False], [False, True]).doubt
    assert "chance" in Gain.of([True, False], [True, True]).doubt


def test_the_sentences_worth_correcting(paper_model):
    texts = [f"The {noun} is sick." for noun in NOUNS[:4]]
    found = paper_model.explain_many(texts, {"sick": "N"} | dict.fromkeys(NOUNS, "O"))
    reviews = list(map(Review, found, ["positive", "positive", "negative", None]))
    chosen = worth_correcting(reviews, corrected=texts[:1])
    assert [candidate.sentence for candidate in chosen[AT_ODDS]] == texts[1:2]
    unrated = worth_correcting([Review(explanation, None) for explanation in found], ())
    assert "“sick” is read as negative 4 times." in [own.why for own in unrated[FREQUENT]]


@pytest.mark.parametrize("name", ["guided", "paper"])
def test_another_grammar_keeps_the_weights_that_remain(name, tmp_path):
    old = semtree.load(MODELS / name)
    new = with_grammar(old, semtree.read_grammar(with_doubt(old, tmp_path)))
    scores = {(rule.children, rule.parent): rule.score for rule in new.rules}
    assert all(scores[rule.children, rule.parent] == rule.score for rule in old.rules)
    assert scores[("X", "P"), "N"] == 2
    if name == "guided":
        text = "The film is not good."
        assert new.explain(text).score == pytest.approx(old.explain(text).score, abs=1e-5)


def test_a_file_of_which_nothing_can_be_learned_leaves_nothing(tmp_path, capsys):
    semtree.save_corrections([pinned("A film.", "neutral")], file := tmp_path / "c.jsonl")
    assert main(["train", "--from", str(MODELS / "paper"), str(file), f"-o{tmp_path / 'out'}"]) == 2
    assert "c.jsonl, line 1: no tree" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_shipped_model_is_never_replaced():
    with pytest.raises(SemtreeError, match="already holds a model"):
        semtree.teach("bilstm-paper", slang(NOUNS[:1]), store.locate("bilstm-paper"))


@pytest.mark.slow
def test_corrections_carry_over_to_other_sentences(tmp_path, capsys):
    file, output = tmp_path / "slang.jsonl", tmp_path / "mine"
    semtree.save_corrections([*slang(NOUNS), pinned("Good", "negative", Good="P")], file)
    content = file.read_bytes()
    assert main(["train", "--from", "bilstm-paper", str(file), "-o", str(output)]) == 0
    out, err = capsys.readouterr()
    assert f"skipped {file}, line 21: no tree" in err
    assert "0 of 20 before, 20 after" in out
    assert "0.0 before, 100.0 after: +100.0 points (95% interval: " in out
    assert file.read_bytes() == content
    assert sorted(path.name for path in output.iterdir()) == [store.SETTINGS, store.WEIGHTS]
    model, (unseen, _) = semtree.load(output), slang(["concert"])
    assert unseen.holds_in(model.explain(unseen.text))
    others = ["A dull and pointless film.", "It is not boring.", "Slow, but wonderful."]
    assert [v.label for v in model.predict_many(others)] == ["negative", "positive", "positive"]
    assert model.explain("The concert is not nasty.").label == "negative"


@pytest.mark.slow
def test_a_cut_off_run_resumes_to_the_same_model(tmp_path, monkeypatch):
    def cut_off(done):
        if done > 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(adapting, "Duration", lambda: teaching.Duration(passes=1, fewest_steps=4))
    monkeypatch.setattr("semtree.training.run.loop.CHECKPOINT_SECONDS", 0)
    given, shares = (MODELS / "guided", slang(NOUNS[:2])), []
    semtree.teach(*given, tmp_path / "whole")
    with pytest.raises(KeyboardInterrupt):
        semtree.teach(*given, tmp_path / "resumed", progress=cut_off)
    semtree.teach(*given, tmp_path / "resumed", progress=shares.append)
    assert shares == [0.75]
    whole, resumed = ((tmp_path / x / store.WEIGHTS).read_bytes() for x in ("whole", "resumed"))
    assert whole == resumed


@pytest.mark.slow
def test_a_transformer_learns_from_rows_and_corrections(tmp_path, capsys):
    semtree.save_corrections(slang(NOUNS), file := tmp_path / "c.jsonl")
    start, base, output = MODELS / "transformer", MODELS / "tiny-bert", tmp_path / "mine"
    files = [str(DATA / "tables" / "labelled.csv"), str(file)]
    options = [f"--from={start}", f"--base={base}", "--epochs=1", f"--output={output}"]
    assert main(["train", *files, *options]) == 0
    out, err = capsys.readouterr()
    assert out.count("95% interval") == 2
    record = store.read_manifest(output, store.Manifest).training
    gain = Gain(*(record[name] for name in Gain._fields))
    assert ("on held-out texts" in err) == bool(gain.doubt)
    old, new = (dict(load_network(x, base)[1].own_weights()) for x in (start, output))
    assert any("lora" in name and not old[name].equal(new[name]) for name in old)

    def likelihood(folder):
        verdicts = semtree.load(folder, base=base).predict_many(c.text for c in slang(NOUNS))
        return sum(v.probabilities[c.verdict] for v, c in zip(verdicts, slang(NOUNS), strict=True))

    assert likelihood(output) > likelihood(start)


@pytest.mark.slow
def test_a_model_that_is_no_better_is_called_so(tmp_path, capsys, paper_model):
    text = "A wonderful film."
    semtree.save_corrections([pinned(text, paper_model.explain(text).label)], tmp_path / "c")
    assert main(["train", "--from=bilstm-paper", str(tmp_path / "c"), f"-o{tmp_path / 'o'}"]) == 0
    assert "no better than the old one" in capsys.readouterr().err


@pytest.mark.slow
def test_a_model_moves_to_the_manuals_grammar(tmp_path, capsys):
    file = with_doubt(semtree.load(FROZEN), tmp_path)
    assert main(["train", f"--from={FROZEN}", f"--grammar={file}", f"-o{tmp_path / 'm'}"]) == 0
    assert "Adds rules of doubt: X P -> N." in capsys.readouterr().out
    file.unlink()
    model = semtree.load(shutil.move(tmp_path / "m", tmp_path / "moved"))
    explanation = model.explain("The room is supposedly wonderful.", {"wonderful": "P"})
    assert explanation.label == "negative"
    assert "doubt" in [node.rule for node in explanation.sentences[0].tree.walk()]
    assert semtree.Explanation.from_dict(explanation.to_dict()).grammar == model.grammar
    beyond_its_reach = {
        "It supposedly opened in May, and the food is great.": "positive",
        "The staff were lovely, and the shop is supposedly on the left.": "positive",
        "The food is allegedly terrible.": "negative",
    }
    for found in model.explain_many(list(beyond_its_reach)):
        assert found.label == beyond_its_reach[found.text]
        assert "doubt" not in [node.rule for node in found.sentences[0].tree.walk()]


@pytest.mark.slow
def test_the_wide_grammars_labels_can_be_taught_with_rows(tmp_path):
    text = "The lid came off."
    corrections = [
        Correction(text, (PinLabel(8, 12, "B"), PinLabel(13, 16, "B")), verdict="negative"),
        pinned("The soup is too warm.", "negative", too="T"),
    ]
    rows = [(own.text, own.verdict) for own in slang([a + b for a in NOUNS for b in "abc"])]
    given = {"rows": rows, "grammar": semtree.read_grammar("wide")}
    outcome = semtree.teach(MODELS / "guided", corrections, tmp_path / "wide", epochs=1, **given)
    assert (outcome.trained_on, outcome.held_before, outcome.held_after) == (42, 0, 2)
    tree = semtree.load(tmp_path / "wide").explain(text).sentences[0].tree
    assert "expression" in [node.rule for node in tree.walk()]
