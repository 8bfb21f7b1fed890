"""Runs of the Reviews page, on disk and in the background."""

import json
import os
import shutil
import time

import numpy as np
import pytest

from semtree import Lexicon, SemtreeError, Themes
from semtree.reviews.report.sheet import Sheet
from semtree.reviews.runs import background
from semtree.reviews.runs import stored as runs
from semtree.reviews.runs.background import Run
from semtree.reviews.runs.stored import VisitorRuns
from semtree.reviews.scoring import pipeline
from semtree.reviews.scoring import results as scoring
from semtree.tables.reading import open_table
from tests.released.frozen import ROOT

TEXTS = [f"Lid {n} is {'blorpy' if n % 5 == 0 else 'wonderful'}." for n in range(20)]


@pytest.fixture
def stored(tmp_path, monkeypatch):
    monkeypatch.setenv(runs.FOLDER_VARIABLE, str(tmp_path))
    found = VisitorRuns("mine").add("reviews.txt", "\n".join(TEXTS).encode())
    found.update(column=0, model="bilstm-paper")
    return found


@pytest.fixture
def scored(monkeypatch):
    """The texts that reach the model, four at a time."""
    texts = []

    def counting(model, chunk, *given, **options):
        texts.extend(chunk)
        return scoring.score(model, chunk, *given, **options)

    monkeypatch.setattr(pipeline, "score", counting)
    monkeypatch.setattr(pipeline, "_MOST_ROWS", 4)
    return texts


@pytest.fixture
def reopen(stored, paper_model):
    """Load the run from disk, as a new process would."""
    sheet = Sheet(open_table(stored.upload, name="reviews.txt"))
    return lambda fingerprint="one": Run(stored, sheet, paper_model, fingerprint)


def finish(run, lexicon=None):
    run.keep_up_with(lexicon)
    run.wait()
    assert run.failure is None
    return run.report()


def test_first_results_show_and_a_stopped_run_resumes_in_another_process(
    reopen, scored, monkeypatch
):
    monkeypatch.setattr(background, "_FIRST_SHOWN", 2)
    run, shown = reopen(), []

    def show(*given, real=run._show):
        shown.append(real(*given).texts_read)
        if len(shown) == 2:
            run.stop()

    run._show = show
    assert not finish(run).file.is_complete
    assert (shown, run.stored.read().finished) == ([2, 6, 7], False)
    assert finish(reopen()).file.is_complete
    assert (scored, run.stored.read().finished) == (TEXTS, True)


def test_a_new_model_keeps_a_finished_run_and_is_never_mixed_with_the_old(reopen, scored, stored):
    results = list(finish(reopen()).scored)
    run = reopen("retrained")
    assert list(finish(run).scored) == results
    assert (scored, run.is_outdated) == (TEXTS, True)
    finish(run, Lexicon({"blorpy": "P"}))
    assert (scored, run.is_outdated) == (TEXTS * 2, False)
    stored.update(finished=False)
    finish(run := reopen("retrained again"))
    assert (scored, "another model" in run.discarded) == (TEXTS * 3, True)


def test_a_finished_run_of_the_last_release_opens_with_its_results(tmp_path, scored, paper_model):
    (journal,) = (ROOT / "1f22449" / "runs").glob("*/*/results.sqlite")
    stored = runs.StoredRun(shutil.copytree(journal.parent, tmp_path / "run"))
    sheet = Sheet(open_table(stored.upload, name=stored.read().name))
    report = finish(Run(stored, sheet, paper_model, "today"))
    text, result = report.scored[0]
    assert (scored, len(report.scored), result[:2]) == ([], 40, ("negative", -0.751))
    assert [(o.words(text), o.kind, o.strength) for o in result.opinions] == [
        ("nice", "opinion", 2),
        ("terrible", "opinion", -2),
    ]


def test_a_new_theme_encoder_embeds_the_kept_opinions_again_and_only_once(
    reopen, scored, monkeypatch
):
    def embeddings(report):
        return report.scored.embeddings(np.arange(len(report.scored.opinions)))

    before, embed, passages = finish(reopen()), scoring.embed, []
    monkeypatch.setattr(scoring, "embed", lambda given: passages.extend(given) or -embed(given))
    assert (embeddings(finish(reopen())) == embeddings(before)).all()
    monkeypatch.setattr(scoring, "encoder_fingerprint", lambda: "another")
    for after in (finish(reopen()), finish(reopen())):
        assert list(after.scored) == list(before.scored)
        assert (embeddings(after) == -embeddings(before)).all()
    assert (scored, len(passages)) == (TEXTS, len(before.scored.opinions))


def test_a_lexicon_change_scores_only_the_rows_that_hold_it(reopen, scored):
    finish(run := reopen(), Lexicon({"blorpy": "P"}))
    results = list(finish(run, Lexicon({"blorpy": "N"})).scored)
    assert scored[20:] == TEXTS[::5]
    assert run.last_change == (4, {0: dict.fromkeys(range(0, 20, 5), "positive")})
    assert list(finish(reopen()).scored) == results
    assert len(scored) == 24


def test_edits_to_themes_are_kept_and_can_be_undone(reopen):
    run, themes = reopen(), Themes([("Tops", ["lid"])])
    run.set_themes(themes)
    assert "Tops" in finish(reopen()).definitions
    run.undo_themes()
    assert reopen().themes == Themes()


def test_an_edit_during_a_run_leaves_the_other_themes_to_be_found(stored, paper_model, monkeypatch):
    texts = ["The staff are rude.", "The price is awful."] * 4 + ["The food is awful."] * 8
    stored.upload.write_text("\n".join(texts))
    monkeypatch.setattr(background, "_FIRST_SHOWN", 8)
    run = Run(stored, Sheet(open_table(stored.upload, name="a.txt")), paper_model, "one")

    def show(*given, real=run._show):
        if not (file := real(*given)).is_complete:
            early = run.report()
            staff = next(theme.name for theme in early.themes if 0 in theme.all_rows)
            run.set_themes(early.definitions.renamed(staff, "Mine"), early)
        return file

    run._show = show
    found = {theme.name: theme for theme in finish(run).themes if not theme.is_new}
    assert found["Mine"].all_rows.tolist() == [0, 2, 4, 6]
    assert found["Food"].all_rows.tolist() == list(range(8, 16))
    assert stored.read().provisional == ()


def test_a_failure_is_told_and_can_be_retried(reopen, monkeypatch):
    def fail(*_, **__):
        raise SemtreeError("the disk is full")

    run = reopen()
    with monkeypatch.context() as broken:
        broken.setattr(pipeline, "score", fail)
        run.keep_up_with(None)
        run.wait()
    assert (run.failure, run.report()) == ("the disk is full", None)
    run.resume()
    assert finish(run).file.is_complete


def test_a_visitor_finds_only_their_own_runs(stored):
    other = VisitorRuns("theirs")
    other.add("theirs.txt", b"Good")
    assert [run.id for run in VisitorRuns("mine").runs()] == [stored.id]
    assert other.find(stored.id) is None
    assert other.find(f"../{stored.folder.parent.name}/{stored.id}") is None
    assert "mine" not in str(stored.folder)


def test_runs_are_deleted_on_request_and_after_their_time(stored, reopen):
    old = VisitorRuns("theirs").add("old.txt", b"Good")
    long_ago = time.time() - (runs.KEPT_DAYS + 1) * 86_400
    os.utime(old.folder, (long_ago, long_ago))
    runs.delete_expired()
    assert (old.folder.exists(), stored.folder.exists()) == (False, True)
    background.opened(stored, reopen).keep_up_with(None)
    background.delete(stored)
    assert (stored.folder.exists(), background.in_memory(stored)) == (False, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("{", "damaged"), ('{"format": 1}', "damaged"), (json.dumps({"format": 2}), "newer")],
)
def test_a_record_that_cannot_be_read_names_its_fault(stored, content, cause):
    (stored.folder / "run.json").write_text(content)
    with pytest.raises(SemtreeError, match=cause):
        stored.read()


def test_a_folder_that_cannot_be_written_is_named(stored, monkeypatch):
    monkeypatch.setenv(runs.FOLDER_VARIABLE, str(stored.upload))
    with pytest.raises(SemtreeError, match=runs.FOLDER_VARIABLE):
        VisitorRuns("mine").add("a.txt", b"Good")
