"""The report's three formats, from the library and from the command line."""

import csv
import json
import pickle
import shutil
import subprocess

import lxml.html
import openpyxl
import pandas as pd
import pytest

import semtree
from semtree import SemtreeError, Themes
from semtree.cli import main
from semtree.reviews.formats.markup import totals_html
from semtree.reviews.scoring.pipeline import Scorer
from semtree.reviews.scoring.scored import ScoredTexts
from semtree.reviews.scoring.workers import StoredModel
from semtree.util import paths
from tests.reviews.marked import by_terms, report_of

SAMPLE = paths.ROOT / "semtree" / "web" / "sample_reviews.csv"
MODEL = ["--model", "bilstm-paper"]  # whose weights never change
HOSTILE = ["=1+1 <script>x</script> The [lid] is {-<img src=x>bad}.", "A {+good} [lid]."] * 2


@pytest.fixture
def hostile():
    columns = {"<iframe>": ["<img>", "=2+2"] * 2, "date": ["2026-01-05", "2026-03-05"] * 2}
    themes = Themes([("=3+3 <img>", ["lid", "<img>lid"])])
    return report_of(HOSTILE, themes, period="month", by=["<iframe>"], name="<img>.csv", **columns)


def test_the_page_stands_alone_and_keeps_text_as_text(hostile):
    page = hostile.to_html()
    assert '<u class="target">lid</u> is <mark class="negative">&lt;img src=x&gt;bad</mark>' in page
    assert "Verdicts by month" in page
    assert "Row 2" in page
    assert not [part for part in ("<script", "<img", "<iframe", "http", "url(") if part in page]


def test_each_note_is_shown_once_with_the_totals():
    columns = {"sent": ["2026-01-05", "2026-03-05", ""], "score": [1, 10, 7]}
    report = report_of(["{-Bad}.", "{+Good}.", ""], **columns)
    assert [note.split()[:2] for note in report.notes] == [
        ["Rows", "that"],
        ["No", "date"],
        ["“score”", "is"],
    ]
    for shown in report.to_html(), totals_html(report):  # which the Reviews page shows
        text = lxml.html.fromstring(shown).text_content()
        assert [text.count(note) for note in report.notes] == [1, 1, 1]


def test_json_counts_reviews(hostile):
    (theme,) = hostile.to_dict()["themes"]
    assert (theme["positive"], theme["negative"], theme["net"]["value"]) == (2, 2, 0)
    assert theme["rows"] == {"negative": [2, 4], "positive": [3, 5]}
    assert [list(period.values()) for period in theme["trend"]] == [
        ["2026-01", 2, 2, 0],
        ["2026-02", 0, 0, 0],
        ["2026-03", 2, 0, 2],
    ]
    assert theme["by"]["<iframe>"][1] == {
        "group": "=2+2",
        "reviews": 2,
        "negative": 0,
        "positive": 2,
    }


def test_the_workbook_has_its_sheets_and_no_formula(hostile, tmp_path):
    hostile.save(path := tmp_path / "report.xlsx")
    book = openpyxl.load_workbook(path)
    assert book.sheetnames == [
        "themes",
        "issues",
        "opinions",
        "rows",
        "groups",
        "changes",
        "findings",
    ]
    assert [book[name].max_row for name in book.sheetnames[:4]] == [2, 3, 5, 5]
    assert list(book["opinions"].values)[2][:5] == ("=3+3 <img>", 3, "positive", "good", "lid")
    assert "f" not in {cell.data_type for sheet in book for row in sheet.rows for cell in row}


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_spreadsheet_program_shows_what_was_written(hostile, tmp_path):
    cells = ["=1+1", "+2+2 fine", "@SUM(1)", 'Café “good”, "fine"\nsecond line 🙂', "-5"]
    with (source := tmp_path / "in.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["id", "text"], *(["007", cell] for cell in cells)])
    outputs = [tmp_path / name for name in ("a.csv", "b.xlsx", "c.xlsx")]
    for output in outputs[:2]:
        assert main(["predict", str(source), "--column=text", "-o", str(output), *MODEL]) == 0
    hostile.save(outputs[2])
    office = ["soffice", "--headless", f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"]
    as_shown = ["--convert-to", "csv:Text - txt - csv (StarCalc):44,34,76", "--outdir"]
    for files in (["--infilter=CSV:44,34,76", outputs[0]], outputs[1:]):  # commas and UTF-8
        subprocess.run([*office, *as_shown, tmp_path / "shown", *files], check=True, timeout=300)

    def shown(name):
        with (tmp_path / "shown" / name).open(newline="", encoding="utf-8") as file:
            return list(csv.reader(file))[1:]

    assert [row[1] for row in shown("a.csv")] == [*(f"'{c}" for c in cells[:3]), *cells[3:]]
    assert [row[:2] for row in shown("b.csv")] == [["007", cell] for cell in cells]
    assert shown("c.csv")[0][0] == "=3+3 <img>"


def test_the_command_and_the_library_agree(tmp_path, paper_model, capsys):
    output, themes = tmp_path / "report.json", tmp_path / "themes.json"
    options = [
        "--period",
        "month",
        "--by",
        "product",
        "--by",
        "stars",
        "--save-themes",
        str(themes),
    ]
    assert main(["report", str(SAMPLE), "-o", str(output), *options, *MODEL]) == 0
    assert "Date column: 1 “date” (a guess" in capsys.readouterr().err
    report = semtree.report(SAMPLE, paper_model, period="month", by=["product", "stars"])
    assert len(report.themes) > 2
    assert json.loads(output.read_bytes()) == report.to_dict()
    assert Themes.read(themes) == report.definitions
    assert {path.name for path in tmp_path.iterdir()} == {"report.json", "themes.json"}
    assert Themes.read(output) == report.definitions


def test_the_command_and_the_library_give_a_folders_model_one_name(tmp_path):
    folder = shutil.copytree(paths.TRAINED_MODELS / "bilstm-paper", tmp_path / "renamed")
    (source := tmp_path / "in.txt").write_text("The lid is awful.\n")
    output = tmp_path / "out.json"
    assert main(["report", str(source), "-o", str(output), "--model", str(folder)]) == 0
    names = json.loads(output.read_bytes()), semtree.report(source, folder).to_dict()
    assert [found["model"] for found in names] == ["bilstm-paper"] * 2


SURVEY = {
    "What did you like?": [
        "The lid is wonderful.",
        "A wonderful lid, I think.",
        "N/A",
        "The box is great.",
    ],
    "What should we change?": ["No comment", "The lid is awful.", "Their lid is terrible.", "none"],
}


def test_a_survey_is_one_run_with_results_for_each_question(tmp_path, paper_model):
    pd.DataFrame(SURVEY).to_csv(source := tmp_path / "survey.csv", index=False)
    by_terms("lid").save(themes := tmp_path / "themes.json")
    options = ["-o", str(output := tmp_path / "out.json"), "--themes", str(themes), *MODEL]
    assert main(["report", str(source), *options]) == 0
    found = json.loads(output.read_bytes())["questions"]
    assert [question["columns"]["text"] for question in found] == list(SURVEY)
    assert [question["not_counted"] for question in found] == [{"no answer": 1}, {"no answer": 2}]
    lids = [next(t["rows"] for t in question["themes"] if t["name"] == "Lid") for question in found]
    assert lids == [{"negative": [], "positive": [2, 3]}, {"negative": [3, 4], "positive": []}]
    report = semtree.report(source, paper_model, column=list(SURVEY)[::-1], themes=themes)
    source.unlink()  # the report has its own copy
    assert report.to_html().count("What to fix first") == 2
    report.save(tmp_path / "out.xlsx")
    assert set(pd.read_excel(tmp_path / "out.xlsx", "opinions", engine="openpyxl").question) == set(
        SURVEY
    )


def test_predict_gives_a_non_answer_no_verdict(tmp_path):
    (source := tmp_path / "in.csv").write_text("id,text\n1,No comment\n2,It is awful.\n3,\n4,-\n")
    output = tmp_path / "out.csv"
    assert main(["predict", str(source), "-o", str(output), *MODEL]) == 0
    found = pd.read_csv(output)
    assert found.status.tolist() == ["no answer", "ok", "empty", "no answer"]
    assert found.sentiment.isna().tolist() == [True, False, True, True]


def test_every_count_of_the_first_page_links_to_its_quotes():
    reviews = (
        ["The [lid] is {-loose}."] * 3 + ["A {+fine} [box]."] * 2 + ["{?Add a spare} [lid]."] * 2
    )
    page = lxml.html.fromstring(report_of(reviews, by_terms("lid", "box")).to_html())
    targets = {link.get("href")[1:] for link in page.xpath("//a[@href]")}
    assert targets <= set(page.xpath("//@id"))
    (count,) = page.xpath(
        "//*[@class='first-page']//*[contains(@class, 'issues')]//a[@class='count']"
    )
    quotes = page.get_element_by_id(count.get("href")[1:]).findall("blockquote")
    assert count.text.startswith(f"{len(quotes)} (")


def test_each_count_of_a_comparison_links_to_the_quotes_of_its_part():
    reviews = ["The [lid] is {-loose}."] * 3 + ["A {+fine} [box]."] * 2
    dates = ["2026-01-05", "2026-03-05", "2026-03-06", "2026-03-07", "2026-03-08"]
    report = report_of(reviews, by_terms("lid", "box"), period="month", date=dates)
    page = lxml.html.fromstring(report.to_html())
    assert {href[1:] for href in page.xpath("//a/@href")} <= set(page.xpath("//@id"))
    counts = page.xpath("//tr[contains(., 'Lid, complaints')]//a[@class='count']")
    lists = [page.get_element_by_id(count.get("href")[1:]) for count in counts]
    assert [count.text.split()[0] for count in counts] == ["1", "2"]
    assert [[source.split(" · ")[0] for source in x.xpath(".//small/text()")] for x in lists] == [
        ["Row 2"],
        ["Row 3", "Row 4"],
    ]


def test_the_library_refuses_a_syntax_model():
    with pytest.raises(SemtreeError, match="gives no opinions"):
        semtree.report(["The lid is awful."], semtree.load("te-lstm"))


def test_a_survey_that_was_cut_off_resumes(tmp_path, monkeypatch, capsys):
    def interrupt(_):
        raise KeyboardInterrupt

    pd.DataFrame(SURVEY).to_csv(source := tmp_path / "survey.csv", index=False)
    command = ["report", str(source), "-o", str(tmp_path / "out.json"), *MODEL]
    with monkeypatch.context() as patch:
        patch.setattr("semtree.reviews.library.Report.to_dict", interrupt)
        assert main(command) == 130
    monkeypatch.setattr("semtree.reviews.scoring.pipeline.score", None)
    assert main(command) == 0
    assert "Resuming after row 8." in capsys.readouterr().err


def test_the_workers_embed_the_opinions():
    scorer = Scorer.for_report(
        StoredModel.find("bilstm-paper", "cpu", None, int8=True), semtree.Lexicon()
    )
    texts = ["The lid is awful. The price is wonderful.", ""]
    results = pickle.loads(pickle.dumps(scorer._score))(texts)
    scored = ScoredTexts(zip(texts, results, strict=True))
    embeddings = scored.embeddings(scored.opinions_in(0))
    assert len(embeddings) == len(results[0].opinions) > 0
    assert embeddings.any(axis=1).all()


def test_a_data_frame_a_list_and_a_lexicon(paper_model):
    texts = ["The lid is blorpy.", "Their lids are blorpy.", None]
    given = {"lexicon": {"blorpy": "N", "lid": "O"}, "themes": Themes([("Lids", ["lid"])])}
    for reviews in (texts, pd.DataFrame({"stars": [1, None, 5], "review": texts})):
        report = semtree.report(reviews, paper_model, **given)
        assert (report.themes[0].name, report.themes[0].negative) == ("Lids", 2)
        assert report.opinions().query("theme == 'Lids'").row.tolist() == [1, 2]
    for bad in ([], {"a": "b"}, 3, [{"text": "a"}]):
        with pytest.raises(SemtreeError):
            semtree.report(bad, paper_model)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("-o out.csv", "--format"),
        ("--format xlsx", "needs a file"),
        ("-o in.csv --format json", "is an input"),
        ("-o themes.json --themes themes.json", "is an input"),
        ("-o out.json --save-themes out.json", "a file each"),
        ("--themes in.csv", "not valid JSON"),
        ("--date shop", "does not hold dates"),
        ("--date day", "--date-order"),
        ("--date day --date-order year-first", "cannot be read year first"),
        ("--rating shop", "does not hold ratings"),
        ("--by shop --compare York Leeds", "such as 'York', 'Hull'"),
        ("--by shop --compare York York", "two different"),
        ("--by town", "no column 'town'"),
        ("--model te-lstm", "syntax model"),
    ],
)
def test_a_refusal_comes_before_any_work(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("semtree.reviews.scoring.pipeline.score", None)
    (tmp_path / "in.csv").write_text(
        "text,shop,day\nIt is good,York,01/02/2026\nBad,Hull,03/04/2026"
    )
    Themes().save("themes.json")
    assert main(["report", "in.csv", *options.split()]) == 2
    assert cause in capsys.readouterr().err.splitlines()[-1]
    assert {path.name for path in tmp_path.iterdir()} == {"in.csv", "themes.json"}


@pytest.mark.parametrize("format", ["csv", "parquet"])
def test_predict_writes_a_row_for_each_opinion(tmp_path, paper_model, format):
    texts = ["It is here.", "The lid is awful. The price is wonderful.", "An awful box."]
    pd.DataFrame({"label": "x", "text": texts}).to_csv(source := tmp_path / "in.csv", index=False)
    output = tmp_path / f"out.{format}"
    assert main(["predict", str(source), "--opinions", "-o", str(output), *MODEL]) == 0
    found = getattr(pd, f"read_{format}")(output)
    expected = [
        (
            number,
            text,
            o.text,
            o.label,
            o.start,
            o.target.text if o.target else "",
            o.kind,
            round(o.strength, 2),
        )
        for number, text in enumerate(texts, 2)
        for o in paper_model.explain(text).opinions
    ]
    assert len(expected) >= 3
    columns = ["row", "text", "opinion", "semtree_label", "start", "target", "kind", "strength"]
    assert list(found[columns].fillna("").itertuples(index=False, name=None)) == expected


def test_the_library_takes_a_header_and_an_order_of_dates_as_the_command_does(tmp_path, model):
    rows = (
        "What was it like for you there,When\nThe room was dirty.,01/02/2024\nLovely.,03/04/2024\n"
    )
    (path := tmp_path / "a.csv").write_text(rows)
    report = semtree.report(
        path,
        model,
        column="What was it like for you there",
        date="When",
        date_order="day-first",
        period="month",
    )
    assert report.reviews == 2
    assert report.periods.names[0] == "2024-02"


def test_every_question_of_a_survey_is_searched_for_suggestions(model):
    table = pd.DataFrame({"Best": ["Lovely staff."] * 4, "Worst": ["A dirty room."] * 4})
    report = semtree.report(table, model, column=["Best", "Worst"])
    assert [question.suggestions for question in report.questions] == [[], []]
