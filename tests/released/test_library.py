"""Model folders, lexicon files and programs from 0.1.0 give the results that they gave then."""

import json
from functools import reduce

import pytest

import semtree
from semtree import Lexicon, Parse, PinLabel, SemtreeError, SwitchOff, render
from tests.released import program
from tests.released.frozen import DATA, checksums, differences, expected
from tests.released.program import SHORT, load

INTERFACE = expected("interface")


def public(name):
    return reduce(getattr, name.split("."), semtree)


def test_the_fixtures_never_change():
    assert checksums() == json.loads((DATA / "checksums.json").read_bytes())


@pytest.mark.parametrize(
    ("found", "count"),
    [
        ({"a": [0.50001, "x"], "new": 1}, 0),
        ({"a": [0.501, "x"]}, 1),
        ({"a": [float("nan"), "y"]}, 2),
        ({"a": [0.5]}, 1),
        ({"b": [0.5, "x"]}, 1),
    ],
)
def test_the_comparison_allows_only_rounding_and_new_keys(found, count):
    assert len(differences(found, {"a": [0.5, "x"]})) == count


@pytest.mark.parametrize(
    ("name", "part"), [(name, part) for name in program.PARTS for part in expected(name)]
)
def test_results(name, part):
    assert differences(program.PARTS[name][part](), expected(name)[part]) == []


@pytest.mark.parametrize("name", program.SEMANTIC)
def test_no_two_rules_have_the_same_score(name):
    """So a score that goes to the wrong rule always shows."""
    frozen = {(tuple(c), parent): s for _, c, parent, s in expected(name)["grammar"]["rules"]}
    assert len(set(frozen.values())) == len(frozen)
    found = {(rule.children, rule.parent): rule.score for rule in load(name).rules}
    assert found == pytest.approx(frozen, abs=1e-6)


def test_the_base_can_come_from_the_environment(monkeypatch):
    monkeypatch.setenv("SEMTREE_BASE", str(program.BASE))
    model = semtree.load(program.MODELS / "transformer", int8=False)
    assert differences(program.verdicts(model), expected("transformer")["verdicts"]) == []


def test_the_base_can_be_where_the_folder_says(monkeypatch):
    monkeypatch.delenv("SEMTREE_BASE", raising=False)
    monkeypatch.chdir(program.MODELS)
    found = semtree.load("transformer").explain(SHORT).probabilities  # in 8 bits, where it can
    frozen = expected("transformer")["verdicts"]["many"][0]["probabilities"]
    assert found == pytest.approx(frozen, abs=0.05)


@pytest.mark.parametrize("format", ["csv", "tsv", "json"])
def test_a_lexicon_is_saved_as_it_was(format, tmp_path):
    saved = DATA / "lexicons" / f"saved.{format}"
    lexicon = Lexicon.read(str(saved))
    lexicon.save(path=(copy := tmp_path / saved.name))
    assert copy.read_bytes() == lexicon.to_bytes(format=format)
    if format == "json":
        assert differences(json.loads(copy.read_bytes()), json.loads(saved.read_bytes())) == []
    else:
        assert copy.read_bytes() == saved.read_bytes()


def test_the_constants():
    assert semtree.LABELS == ("P", "N", "O", "D", "I", "+", "-", "P+", "N+", "P-", "N-")
    assert set(program.FORMATS) <= set(render.FORMATS)
    assert isinstance(semtree.__version__, str)


def test_every_name_is_still_there():
    names = INTERFACE["names"]
    assert {n for n in names if "." not in n} <= set(semtree.__all__)
    assert {n.split(".")[1] for n in names if n.startswith("render.")} <= set(render.__all__)
    members = [name.split(".") for name in names if "." in name]
    assert [(owner, name) for owner, name in members if not hasattr(public(owner), name)] == []


@pytest.mark.parametrize("name", INTERFACE["signatures"])
def test_a_released_call_still_fits(name):
    """A function may gain optional parameters, and defaults for those that had none."""
    frozen, found = INTERFACE["signatures"][name], program.parameters(public(name))
    named = {own: (kind, default) for own, kind, default in found}
    for at, (own, kind, default) in enumerate(frozen):
        if kind == "KEYWORD_ONLY":
            assert named.get(own, ("missing",))[0] in (kind, "POSITIONAL_OR_KEYWORD")
        else:
            assert found[at][:2] == [own, kind]
        assert default in (None, named[own][1])
    required = {own for own, kind, default in found if default is None and "VAR_" not in kind}
    assert required <= {own for own, _, _ in frozen}


MISTAKES = {
    "no such model": lambda: semtree.load(DATA / "nothing"),
    "no such device": lambda: semtree.load(program.MODELS / "paper", "abacus"),
    "no such parser": lambda: semtree.load_parser(program.MODELS / "paper"),
    "empty text": lambda: load("paper").explain(" "),
    "long text": lambda: load("paper").explain("a " * 100_001),
    "one text as a batch": lambda: load("paper").explain_many(SHORT),
    "no such policy": lambda: load("paper").predict_many([SHORT], errors="ignore"),
    "no such role": lambda: load("paper").explain(SHORT, {"plot": "sparkly"}),
    "two roles": lambda: Lexicon.from_pairs([("a", "P"), ("A", "N")]),
    "no such file": lambda: Lexicon.read(DATA / "nothing.csv"),
    "no such label": lambda: load("paper").analyse(SHORT).edited(PinLabel(4, 8, "Z")),
    "half a word": lambda: load("paper").analyse(SHORT).edited(PinLabel(4, 6, "P")),
    "an operator phrase": lambda: load("paper").analyse(SHORT).edited(PinLabel(0, 8, "D")),
    "no such kind": lambda: load("paper").analyse(SHORT).edited(SwitchOff("sparkle")),
    "no such sentence": lambda: load("paper").analyse(SHORT).top_trees(sentence=1),
    "no trees": lambda: load("paper").analyse(SHORT).top_trees(0),
    "no such verdict": lambda: load("paper").analyse(SHORT).best_tree("happy"),
    "no such format": lambda: render.export(load("paper").explain(SHORT), "sparkle"),
    "open brackets": lambda: Parse.from_brackets("(S (NP it"),
    "other words": lambda: semtree.compare(
        load("paper").explain(SHORT).sentences[0].tree, Parse.from_brackets("(S (NP it))")
    ),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_mistake_is_a_semtree_error(mistake):
    with pytest.raises(SemtreeError, match=r"\w"):
        MISTAKES[mistake]()


def test_an_error_in_a_batch_names_the_position():
    with pytest.raises(SemtreeError, match=r"\b2\b"):
        load("paper").predict_many([SHORT, SHORT, ""])
