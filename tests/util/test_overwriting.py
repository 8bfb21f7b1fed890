import openpyxl
import pytest

import semtree
from semtree import Lexicon, SemtreeError, Themes
from semtree.cli import main
from semtree.tables.writing import write_sheets
from semtree.util.overwriting import check_output

MODEL = "bilstm-paper"
ROWS = [["Review"], ["The lid is awful."], ["Their lids are terrible."]]


def test_a_workbook_is_replaced_only_until_it_is_saved_by_another_program(tmp_path):
    with (path := tmp_path / "out.xlsx").open("wb") as file:
        write_sheets(file, {"A": ROWS})
    check_output(path)
    openpyxl.load_workbook(path).save(path)
    with pytest.raises(SemtreeError, match="may hold your edits"):
        check_output(path)


def test_a_report_is_not_saved_onto_its_source(tmp_path):
    with (path := tmp_path / "in.xlsx").open("wb") as file:
        write_sheets(file, {"A": ROWS})
    content = path.read_bytes()
    with pytest.raises(SemtreeError, match="is an input"):
        semtree.report(path, MODEL).save(path)
    assert path.read_bytes() == content


def test_saved_themes_are_replaced_only_until_they_are_edited(tmp_path, capsys):
    (source := tmp_path / "in.csv").write_text("\n".join(text for (text,) in ROWS))
    path = tmp_path / "themes.json"
    command = ["report", str(source), "--model", MODEL, "--save-themes", str(path)]
    assert (main(command), main(command)) == (0, 0)
    path.write_bytes(edited := path.read_bytes().replace(b'"name": "', b'"name": "Our '))
    assert (main(command), path.read_bytes()) == (2, edited)
    assert "may hold your edits" in capsys.readouterr().err
    assert (main([*command, "--themes", str(path)]), main(command)) == (0, 2)
    assert b'"Our ' in path.read_bytes()


def test_unedited_themes_never_replace_edited_ones(tmp_path):
    Themes(["Lids"]).save(path := tmp_path / "themes.json", edited=False)
    Themes(["Boxes"]).save(path, edited=False)
    Themes(["Ours"]).save(path)
    with pytest.raises(SemtreeError, match="may hold your edits"):
        Themes(["Lids"]).save(path, edited=False)
    assert Themes.read(path) == Themes(["Ours"])


def test_each_kind_of_edited_file_is_replaced_only_by_its_own_kind(tmp_path):
    savers = [
        Lexicon({"meh": "N"}).save,
        Themes([("Lids", ["lid"])]).save,
        lambda path: semtree.save_corrections([semtree.Correction("Hm", verdict="neutral")], path),
    ]
    for at, save in enumerate(savers):
        save(path := tmp_path / f"{at}.json")
        save(path)
        for other in {*savers, check_output} - {save}:
            with pytest.raises(SemtreeError, match="may hold your edits"):
                other(path)
