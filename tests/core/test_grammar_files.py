"""A grammar file is read whole, and a bad one names its fault."""

import pytest

from semtree import SemtreeError, read_grammar
from semtree.core.grammar import faults as grammar_faults
from semtree.core.grammar.files import (
    SHIPPED,
    from_definition,
    from_reference,
    parse_grammar,
    to_definition,
    to_reference,
)
from tests.grammars import EXTENDED

HEAD = 'name = "mine"\nextends = "extended"\n'
LABEL = '[labels.T]\nname = "too"\n'
KIND = '[kinds.excess]\nrules = ["P P -> N"]\n'
MANY_LABELS = "".join(f'[labels.L{n}]\nname = "label {n}"\n' for n in range(40))
MANY_RULES = ", ".join(
    f'"{a} {b} -> {c}"' for a in EXTENDED.labels for b in EXTENDED.labels for c in EXTENDED.labels
)

FAULTS = [
    (MANY_LABELS, "labels: there are 51, and the limit is 48"),
    ('[labels."a b"]\nname = "odd"', "labels.a b: a symbol is"),
    ('[labels.T]\nname = "<b>"', "labels.T: a name is"),
    (LABEL + 'aliases = ["a,b"]', "labels.T: a name is"),
    (LABEL + 'fill = "red"', "labels.T: 'red' is not a colour"),
    (LABEL + 'border = "#12345"', "labels.T: '#12345' is not a colour"),
    (LABEL + 'function = "operator"\npolarity = "negative"', "labels.T: .* has no polarity"),
    (LABEL + 'function = "operator"', "labels.T: say which words may take it"),
    (LABEL + "widest = 0", "labels.T: widest must be 1 or more"),
    (LABEL + 'words = ["Too"]', "labels.T: 'Too' is not one word in lower case"),
    (LABEL + 'words = "any"\nin_context = ["a bit"]', "labels.T: 'a bit' is not one word"),
    (LABEL + 'words = "any"\nphrases = ["too"]', "labels.T: the phrase 'too' is not several"),
    ('[labels.T]\nname = "Negator"', "labels: two are called 'negator'"),
    ('[labels.N]\nwords = "none"', "labels: none is plainly negative"),
    ('[kinds."a/b"]\nrules = ["P P -> N"]', "kinds.a/b: a name or a title is"),
    (KIND + 'title = "*"', "kinds.excess: a name or a title is"),
    (KIND + 'colour = "blue"', "kinds.excess: 'blue' is not a colour"),
    ('[kinds.word]\nrules = ["P P -> N"]', "kinds.word: its rules follow from the labels"),
    ('[kinds.excess]\nabout = "Too much."', "kinds.excess: it has no rules"),
    ('[kinds.excess]\nrules = ["P -> N"]', "kinds.excess: the rule 'P -> N' is not two labels"),
    ('[kinds.excess]\nrules = ["T P -> N"]', "kinds.excess: .* names T, which is not a label"),
    (KIND + 'says = "{verb} spoils it."', "kinds.excess: says: {verb} is not one of operator"),
    (f"[kinds.excess]\nrules = [{MANY_RULES}]", "kinds: there must be 1 to 1,000 rules"),
    ('[kinds.excess]\nrules = ["D P -> N"]', "kinds.excess: .* already belongs to negation"),
    ('roots = ["P", "N", "T"]', "roots: T is not a label"),
    ('roots = ["P", "N", "D"]', "roots: D is an operator or a part"),
    ('roots = ["P"]', "roots: N is missing"),
    ('[kinds.propagation]\nrules = ["P O -> P"]', "kinds: without O O -> O, some sentences have"),
    (LABEL + "colour = 3", "labels.T.colour"),
    (LABEL + 'polarity = "happy"', "labels.T.polarity"),
    (KIND + "start = nan", "kinds.excess.start"),
]


@pytest.mark.parametrize(("content", "fault"), FAULTS, ids=[fault for _, fault in FAULTS])
def test_a_fault_is_named_with_its_place(content, fault):
    with pytest.raises(SemtreeError, match=rf"^mine\.toml: {fault}[^\n]*$"):
        parse_grammar((HEAD + content).encode(), "mine.toml")


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ('name = "a/b"\nextends = "glue"', "name: use up to 40"),
        ('name = "mine"', "labels: Field required"),
        ('name = "mine"\nextends = "other"', "extends: 'other' is not one of"),
        ("format = 2", "unknown grammar format 2; upgrade"),
        ("[labels", "not valid TOML"),
    ],
)
def test_a_bad_file(content, fault):
    with pytest.raises(SemtreeError, match=rf"^mine\.toml.*{fault}"):
        parse_grammar(content.encode(), "mine.toml")


def test_a_missing_file_lists_the_shipped_grammars(tmp_path):
    with pytest.raises(SemtreeError, match="one of sentiment, extended"):
        read_grammar(tmp_path / "nothing.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(encoding):
    content = HEAD + KIND + 'about = "“Too” spoils it."\n'
    grammar = parse_grammar(content.replace("\n", "\r\n").encode(encoding), "mine.toml")
    assert grammar.kinds["excess"].about == "“Too” spoils it."


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_grammar_is_stored_whole_and_describes_itself(name):
    grammar = read_grammar(name)
    assert list(grammar_faults.faults(grammar)) == []
    assert from_definition(to_definition(grammar), "it") == grammar
    assert from_reference(to_reference(grammar), "it") == grammar
    assert [n for n, kind in grammar.kinds.items() if not kind.about or not kind.example] == []


def test_extending_changes_single_fields_and_keeps_the_rest():
    grammar = parse_grammar((HEAD + '[labels.D]\nwords = ["nae"]').encode(), "mine.toml")
    assert (grammar.labels["D"].words, grammar.labels["D"].name) == (("nae",), "negator")
    assert grammar.binary == EXTENDED.binary
    assert from_reference(to_reference(grammar), "it") == grammar
