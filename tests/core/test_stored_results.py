import json
from dataclasses import replace

import pytest

import semtree
from semtree import Explanation, PinLabel, SemtreeError, SwitchOff, SyntaxExplanation, render
from semtree.core.results.opinions import Target
from tests.released.frozen import DATA, differences, expected

TEXT = "The cast is good, but the film is not funny. 😀 \ud83d A dull plot."


def through_json(explanation, **options):
    return Explanation.from_dict(json.loads(json.dumps(explanation.to_dict(), **options)))


@pytest.fixture(scope="module")
def guided():
    return semtree.load(DATA / "models" / "guided")


@pytest.mark.parametrize(
    "name", ["guided", "paper", "glue", "transformer", "recursive", "sequential", "tree-lstm"]
)
def test_every_released_form_is_read_whole_and_drawn(name):
    for stored in expected(DATA.name)[f"models/{name}"]["explanations"]:
        found = Explanation.from_dict(stored)
        assert isinstance(found, SyntaxExplanation) == ("kind" in stored)
        assert differences(found.to_dict(), stored, tolerance=2e-6) == []
        assert through_json(found) == found
        assert "digraph" in render.to_dot(found)
        assert found.label in render.to_text(found).lower()


def test_edits_entries_opinions_and_rivals_come_back(guided):
    analysis = guided.analyse(TEXT, {"dull plot": "P"})
    made = analysis.edited(PinLabel(4, 8, "N"), SwitchOff("irrealis")).explanation
    first, *rest = made.sentences
    aimed = tuple(replace(opinion, target=Target(0, 3, "The")) for opinion in first.opinions)
    first = replace(first, rival=analysis.explanation.sentences[0].tree, found_opinions=aimed)
    made = replace(made, sentences=(first, *rest))
    found = through_json(made, sort_keys=True)
    assert aimed
    assert (found, found.opinions) == (made, made.opinions)
    assert render.to_json(found) == render.to_json(made)


def test_the_deepest_tree_is_read():
    def node(start, end, *children):
        place = {"start": start, "end": end, "text": text[start:end]}
        own = {"label": "O", "rule": "word", "probability": 1.0}
        return place | own | {"children": list(children)}

    text = " ".join("a" * 200)
    tree = node(0, 1)
    for end in range(3, len(text) + 1, 2):
        tree = node(0, end, tree, node(end - 1, end))
    stored = expected(DATA.name)["models/guided"]["explanations"][0]
    stored |= {"text": text, "sentences": [stored["sentences"][0] | {"tree": tree}]}
    assert len(Explanation.from_dict(stored).sentences[0].tree.leaves()) == 200


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (json.dumps, "json.loads"),
        (lambda e: {"id": 1, "explanation": e}, "row of a file"),
        (lambda e: {"label": "positive"}, "not a stored explanation"),
        (lambda e: e | {"format": 9}, "upgrade"),
        (lambda e: e | {"grammar": "newer"}, "upgrade"),
        (lambda e: e | {"text": "Another text."}, "not the words"),
        (lambda e: e | {"sentences": []}, "sentences"),
        (lambda e: e | {"probabilities": {"positive": 1}}, "probabilities"),
        (lambda e: json.loads(json.dumps(e).replace('"label": "O"', '"label": "X"')), "no label"),
    ],
)
def test_a_damaged_form_is_refused(damage, message):
    with pytest.raises(SemtreeError, match=message):
        Explanation.from_dict(damage(expected(DATA.name)["models/guided"]["explanations"][0]))
