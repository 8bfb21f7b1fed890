"""Our parsers on damaged input: each gives a result or a `SemtreeError`, and nothing else."""

import io
import json
import tomllib
from contextlib import suppress

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from semtree import Lexicon, Parse, SemtreeError, store
from semtree.study.results import read_result
from semtree.tables import columns
from semtree.tables.reading import open_table
from semtree.tables.table import Layout
from semtree.training.recipe import read_recipe
from semtree.util import paths
from semtree.web.links import Link

many = settings(max_examples=120, suppress_health_check=[HealthCheck.function_scoped_fixture])
PIECES = [
    *(c.encode() for c in '",;\t\n\r\0{}[]():\\-=1é'),
    b"\xff",
    b"\xef\xbb\xbf",
    b"null",
    b"1e999",
]
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 8), st.sampled_from(PIECES) | st.binary(max_size=3)),
    min_size=1,
    max_size=4,
)


def damaged(content, changes):
    for place, removed, added in changes:
        at = int(place * len(content))
        content = content[:at] + added + content[at + removed :]
    return content


def workbook():
    book = openpyxl.Workbook()
    for row in (("text", "stars"), ("Not bad at all", 4)):
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


TABLES = {
    "in.csv": b'id,text,stars\n1,"Not bad, really",4\n2,"It ""broke""\nat once",1\n',
    "in.tsv": b"text\tstars\nNot bad\t4\nIt broke\t1\n",
    "in.jsonl": b'{"text": "Not bad", "stars": 4}\n{"text": "It broke", "tags": [1]}\n',
    "in.json": b'[{"text": "Not bad", "stars": 4}, {"text": "It broke"}]',
    "in.txt": b"Not bad.\n\nIt broke.\n",
    "in.xlsx": workbook(),
    "in.parquet": pd.DataFrame({"text": ["Not bad"], "stars": [4]}).to_parquet(),
}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", TABLES)
@many
@given(changes=edits)
def test_tables(tmp_path, name, changes):
    (path := tmp_path / name).write_bytes(damaged(TABLES[name], changes))
    with suppress(SemtreeError):
        table = open_table(path, Layout(), name=name)
        assert [len(row) for row in table.rows()] == [len(table.columns)] * table.length
        assert 0 <= columns.Columns(table).text() < len(table.columns)


@pytest.mark.parametrize("format", ["csv", "tsv", "json"])
@many
@given(changes=edits)
def test_lexicons(format, changes):
    content = Lexicon({"rip off": "N", "meh": "O", "sans": "D", "tho": "-"}).to_bytes(format)
    with suppress(SemtreeError):
        lexicon = Lexicon.from_bytes(damaged(content, changes)).compiled()
        assert Lexicon.from_bytes(lexicon.to_bytes("json")) == lexicon


@many
@given(changes=edits)
def test_bracketed_parses(changes):
    text = damaged(b"(S (NP (DT The) (NN soup)) (VP (VBD was) (JJ bad)) (. .))", changes)
    with suppress(SemtreeError):
        parse = Parse.from_brackets(text.decode(errors="replace"))
        assert len(parse.binarised) == 2 * len(parse.words) - 1


@many
@given(changes=edits)
def test_links(changes):
    query = damaged(
        b"v=1&text=Not+bad&model=bilstm&edit=4-7:P&edit=off:negation&entry=bad:P", changes
    )
    with suppress(SemtreeError):
        if link := Link.from_query(query.decode(errors="replace"), "bilstm"):
            assert Link.from_query(link.to_query(), "bilstm") == link


@many
@given(changes=edits)
def test_settings_results_and_recipes(tmp_path, changes):
    readers = {
        store.locate("te-rnn") / store.SETTINGS: lambda _: store.read_manifest(
            tmp_path, store.SyntaxManifest
        ),
        paths.STUDY / "bilstm.sst2-s.plain.1.json": read_result,
        paths.RECIPES / "bilstm.toml": read_recipe,
    }
    for source, read in readers.items():
        (path := tmp_path / source.name).write_bytes(damaged(source.read_bytes(), changes))
        try:
            found, message = read(path), ""
        except SemtreeError as error:
            found, message = None, str(error)
        if found is None:
            assert str(tmp_path) in message
            assert message.count("\n") == 0
        else:  # what is accepted has the file's own name, and can be stored again
            load = tomllib.loads if path.suffix == ".toml" else json.loads
            written = load(path.read_text("utf-8-sig"))
            assert written.get("name", written.get("model")) in found.name
            assert type(found).model_validate_json(found.model_dump_json()) == found
