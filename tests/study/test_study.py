"""The runner on a toy corpus, the statistics, and the shipped results."""

import json
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
from filelock import FileLock

from semtree import SemtreeError
from semtree.cli import main
from semtree.corpora.reading import Corpora
from semtree.render.numbers import number
from semtree.study import faithfulness, report, semantic_exhibits, syntax_exhibits
from semtree.study.evidence import Evidence, paired
from semtree.study.experiments import declared, matching
from semtree.study.results import Answers, Result, read_result, read_results
from semtree.study.runner import Runner, is_finished
from semtree.study.semantic import SHOWCASE
from semtree.study.semantic_runs import DIFFERENCES
from semtree.training.data import datasets
from semtree.training.objectives.losses import Objective
from semtree.training.run import loop
from semtree.training.run.batches import rate_factor
from semtree.util import paths
from tests.bases import write_base
from tests.grammars import SENTIMENT

pytestmark = pytest.mark.usefixtures("toy_nltk")
MAKERS = [
    m
    for module in (semantic_exhibits, syntax_exhibits)
    for s in module.SECTIONS.values()
    for m in s
]


def runs(*patterns):
    return matching(declared(), patterns)


def result(variant, hits, seed=1, dataset="sst2-s"):
    figures = {"test": {"accuracy": 100 * np.mean(hits)}, "answers": {"test": Answers.of(hits)}}
    key = {"model": "bilstm", "dataset": dataset, "variant": variant, "seed": seed}
    return Result(**key, **figures, commit="abc", seconds=1, settings={})


@pytest.fixture
def runner(toy_corpus, tmp_path):
    return Runner(Corpora(toy_corpus), tmp_path / "results", tmp_path / "work")


def test_the_declared_runs_cover_the_tables():
    assert len({run.name for run in declared()}) == len(declared())
    assert len(runs("bilstm.sst2-s.full")) == 3
    assert [len(runs(f"bilstm.mr-*.{v}")) for v in ("plain", "full", "long-plain")] == [10, 10, 3]
    assert (len(runs("bilstm.mr")), len(runs("bert.mr-*.full"))) == (23, 2)
    assert len(matching(declared(seeds=2, folds=10), ["bert.mr-*.full"])) == 20
    weights = [{r.recipe.losses.structure for r in runs(f"{e}.sst2-s")} for e in ("bilstm", "bert")]
    assert list(map(len, weights)) == [7, 4]
    assert len(runs("semantic")) + len(runs("syntax")) == len(declared())


@pytest.mark.slow
def test_the_command_runs_each_kind_once(toy_corpus, tmp_path, capsys):
    names = [
        "bilstm.sst2-p.full",
        "bilstm.mr-9.plain",
        "bilstm.amazon-dvd.full",
        "te-lstm.sst5-p.full",
    ]
    command = ["study", *names, f"--results={tmp_path}", f"--work={tmp_path / 'work'}"]
    for finished in (4, 0):
        assert main([*command, f"--data={toy_corpus}"]) == 0
        assert capsys.readouterr().out.count("Finished") == finished
    assert main([*command, "--list"]) == 0
    assert capsys.readouterr().out.count("finished") == 4
    amazon, mr, phrases, syntax = read_results(tmp_path)
    assert set(amazon.answers) == {"books", "electronics", "kitchen"}
    assert (mr.showcase, len(mr.curve)) == ([], 10)
    assert [tree.root.text for tree in phrases.showcase] == list(SHOWCASE)
    assert phrases.test["accuracy"] == pytest.approx(
        100 * phrases.answers["test"].hits.mean(), abs=0.01
    )
    assert "JJ" in syntax.details["tag_importance"]
    assert not any("mall" in file.read_text() for file in tmp_path.glob("*.json"))
    assert not list(tmp_path.glob("work/*/*"))
    assert main([*command, "--report", str(tmp_path / "page.md")]) == 0
    assert "4 of the" in (tmp_path / "page.md").read_text()


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_result(runner, monkeypatch, tmp_path):
    chosen = runs("bilstm.mr-0.full")
    (whole,) = Runner(runner.corpora, tmp_path / "whole", runner.work).carry_out(chosen)
    steps, decay = [], Objective.decay

    def interrupting(self, done):
        steps.append(done)
        if len(steps) == 5:
            raise KeyboardInterrupt
        decay(self, done)

    monkeypatch.setattr(Objective, "decay", interrupting)
    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    with pytest.raises(KeyboardInterrupt):
        list(runner.carry_out(chosen))
    (resumed,) = runner.carry_out(chosen)
    assert steps[5] == steps[4] > 0
    assert (resumed.curve, resumed.showcase) == (whole.curve, whole.showcase)


@pytest.mark.slow
def test_a_run_that_another_process_holds_is_skipped(runner):
    (run,) = runs("bilstm.sst2-p.plain")
    with FileLock(runner.work / f"{run.name}.lock"):
        assert list(runner.carry_out([run])) == []
    assert len(list(runner.carry_out([run]))) == 1
    changed = run.model_copy(update={"recipe": run.recipe.model_copy(update={"epochs": 1})})
    assert is_finished(run, runner.results)
    assert not is_finished(changed, runner.results)


@pytest.mark.slow
@pytest.mark.parametrize("variant", ["sgd", "tags", "trained-vectors"])
def test_a_difference_from_the_paper_changes_what_is_learned(runner, variant):
    chosen = runs("bilstm.sst2-s.full.1", f"bilstm.sst2-s.{variant}.1")
    usual, changed = (found.showcase for found in runner.carry_out(chosen))
    assert usual != changed
    exhibit = semantic_exhibits.differences(Evidence(read_results(runner.results)))
    assert list(exhibit.table["Change"]) == ["Ours", DIFFERENCES[variant][0]]


@pytest.mark.slow
def test_a_fine_tuned_run_on_mr_has_the_figure_of_either_protocol(runner, tmp_path, monkeypatch):
    def refuse(_):
        raise AssertionError("a short run with many weights wrote a checkpoint")

    monkeypatch.setattr(loop, "_MANY_WEIGHTS", 5_000)
    monkeypatch.setattr(loop.Checkpoint, "save", refuse)
    on_base = replace(runner, base=str(write_base(tmp_path / "base")))
    plain, full = on_base.carry_out(runs("bert.mr-0.tuned-plain.1", "bert.mr-0.tuned.1"))
    for found in (plain, full):
        assert found.test["accuracy_chosen_on_test"] >= found.test["accuracy"]
    assert (len(plain.showcase), len(full.showcase)) == (0, len(SHOWCASE))


def test_unquantised_vectors_name_what_they_need(runner, monkeypatch):
    monkeypatch.setattr("semtree.study.paper_inputs.find_spec", lambda _: None)
    (error,) = runner.carry_out(runs("bilstm.sst2-s.unquantised.1"))
    assert "needs spaCy's model en_core_web_lg" in str(error)


def test_the_rate_rises_and_then_falls_once_in_each_cycle():
    found = [rate_factor(step, 10, 0.2, cosine_cycles=2) for step in range(10)]
    assert found == pytest.approx([0.5, 1, *[1, 0.85, 0.5, 0.15] * 2], abs=0.01)


def test_a_probe_differs_from_its_baseline_only_in_its_changes():
    (usual,), (probe,) = runs("bilstm.mr-1.plain"), runs("bilstm.mr-1.long-plain")
    changed = {name for name, value in probe.settings.items() if value != usual.settings[name]}
    assert (changed, probe.plain) == ({"name", "epochs", "network"}, True)


def test_a_sentence_and_its_table_write_a_loss_alike():
    found = [result("glue", [True, True]), result("full", [True, False])]
    exhibit = semantic_exhibits.grammars(Evidence(found))
    assert exhibit.shown["Gain"][1] == "−50.0"
    assert "by −50.0 points for BiLSTM" in exhibit.sentence
    assert number(-0.04, signed=True) == "+0.0"


def test_a_probe_is_compared_on_its_own_folds():
    found = [result("plain", [True, False], dataset="mr-0")]
    found += [result("plain", [False, False], dataset="mr-1")]
    assert semantic_exhibits.probes(Evidence(found)) is None
    found += [result("long-plain", [True, True], dataset="mr-0")]
    assert list(semantic_exhibits.probes(Evidence(found)).table["Gain"]) == [50]


def test_fine_tuning_is_set_against_adapters_on_its_own_fold_under_either_protocol():
    tuned = result("tuned", [True, False], dataset="mr-0")
    found = [
        tuned.model_copy(update={"test": tuned.test | {"accuracy_chosen_on_test": 52.0}}),
        result("full", [False, False], dataset="mr-0"),
        result("full", [True, True], dataset="mr-1"),
    ]
    evidence = Evidence(own.model_copy(update={"model": "bert"}) for own in found)
    exhibit = semantic_exhibits.fine_tuning(evidence)
    shown = exhibit.table[["Accuracy", "Gain", "Authors' protocol"]]
    assert shown.values.tolist() == [[50, 50, 52]]
    assert "1 of the 10 folds" in exhibit.sentence
    assert "changes the figure by +2.0 points" in exhibit.sentence


def test_the_authors_protocol_is_shown_only_for_the_same_folds_as_ours():
    def shown(results):
        return list(
            semantic_exhibits.benchmarks(Evidence(results)).table["Authors' protocol"].dropna()
        )

    first, second = (result("full", [True, False], dataset=f"mr-{fold}") for fold in (0, 1))
    first = first.model_copy(update={"test": first.test | {"accuracy_chosen_on_test": 52.0}})
    assert (shown([first]), shown([first, second])) == ([52], [])


def test_loss_weights_decay_exponentially():
    objective = Objective(runs("bilstm.mr-0.full")[0].recipe, SENTIMENT, {})
    objective.decay(0.5)
    assert (objective.weights.verdict, objective.weights.roles) == pytest.approx((1, 1e-3))


def test_no_part_of_mr_or_amazon_overlaps_another(toy_corpus):
    for name in ("mr-3", "amazon-books"):
        train, dev, tests, _ = datasets.load(name, Corpora(toy_corpus))
        parts = [train, dev, *([tests["test"]] if "test" in tests else [])]
        texts = [tuple(s.forms for s in e.sentences) for part in parts for e in part]
        assert all(parts)
        assert len(set(texts)) == len(texts)


def test_intervals_and_mcnemars_test():
    ours = [True] * 70 + [True] * 15 + [False] * 5 + [False] * 10
    theirs = [True] * 70 + [False] * 15 + [True] * 5 + [False] * 10
    evidence = Evidence([result("full", ours), result("plain", theirs)])
    full, plain = (evidence.group("bilstm", "sst2-s", v) for v in ("full", "plain"))
    assert full.accuracy() == pytest.approx((85, 196 * math.sqrt(0.85 * 0.15 / 100)))
    assert paired([(full, plain)]) == pytest.approx((10, 0.02535), abs=1e-4)  # chi-squared is 5
    assert paired([(full, full)]) == (0, 1)


def test_seeds_are_averaged_and_folds_are_joined():
    found = [result("full", [True, False], seed, "mr-0") for seed in (1, 2)]
    found += [
        result("full", [True, True], dataset="mr-1"),
        result("plain", [False] * 2, dataset="mr-1"),
    ]
    full, plain = (Evidence(found).group("bilstm", "mr", v) for v in ("full", "plain"))
    assert full.accuracy()[0] == 75
    assert paired([(full, plain)])[0] == 100


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:50], "damaged"),
        (lambda text: "[]", "not a result"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "newer format"),
        (lambda text: text.replace('"count":2', '"count":20'), "do not fit"),
    ],
)
def test_a_bad_result_file(tmp_path, damage, message):
    result("full", [True, False]).write(tmp_path)
    (path,) = tmp_path.iterdir()
    path.write_text(damage(path.read_text()))
    with pytest.raises(SemtreeError, match=message):
        read_result(path)


@pytest.mark.parametrize("arguments", [["nothing"], [], ["--seeds=0"], ["--folds=11"]])
def test_bad_arguments(arguments, capsys):
    assert main(["study", *arguments]) == 2
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.slow
def test_the_rankings_find_the_word_that_decides(frozen_model):
    words = ["the", "soup", "that", "we", "had", "was", "horrible", "today"]
    for name, rank in faithfulness.RANKERS.items():
        (scores,) = rank(frozen_model, [words])
        assert len(scores) == len(words)
        assert name in ("Random", "Account") or np.argmax(scores) == 6, name
    comprehensiveness, sufficiency = faithfulness.fall(frozen_model, words, np.eye(8)[6])
    assert comprehensiveness > 0.5 > 0.1 > sufficiency


def test_the_shipped_results_are_those_of_declared_runs():
    by_name = {run.name: run for run in declared()}
    for found in read_results(paths.STUDY):
        assert by_name[found.name].made(found.settings), found.name
        assert "dirty" not in found.commit
        for tree in found.showcase:
            assert [leaf.text for leaf in tree.root.leaves()][-1] == "."
    assert sum(file.stat().st_size for file in paths.STUDY.iterdir()) < 5e6


@pytest.mark.parametrize("make", MAKERS)
def test_every_exhibit_is_drawn_from_all_results_and_from_few(make):
    for evidence in (Evidence.read(paths.STUDY), Evidence([result("glue", [True, False])])):
        if exhibit := make(evidence):
            assert "nan" not in exhibit.sentence + exhibit.shown.to_csv()
            for figure in exhibit.chart(exhibit.table).values() if exhibit.chart else ():
                assert json.loads(figure.to_json())["data"]


def test_the_sentence_on_faithfulness_quotes_each_row_by_its_name():
    exhibit = semantic_exhibits.faithfulness(Evidence.read(paths.STUDY))
    figures = exhibit.table.set_index("Ranking")["Comprehensiveness"]
    about_it = exhibit.sentence.partition("For `bilstm`")[2]
    for row, name in (("What-ifs", "exact what-ifs"), ("What-ifs in turn", "what-ifs in turn")):
        assert f"{name} reach {figures[f'{row} (bilstm)']:.2f} at" in about_it


def test_the_manuals_page_is_up_to_date():
    page = (paths.ROOT / "docs" / "study.md").read_text("utf-8")
    assert page == report.markdown(Evidence.read(paths.STUDY)), "run semtree study --report"


@pytest.mark.slow
def test_a_run_that_lacks_a_file_stops_no_other(toy_corpus, tmp_path, capsys):
    data = shutil.copytree(toy_corpus, tmp_path / "data", ignore=shutil.ignore_patterns("mpqa"))
    folders = [f"--data={data}", f"--results={tmp_path}", f"--work={tmp_path / 'work'}"]
    assert main(["study", "lr-lstm.mr-0", "lstm.mr-0", *folders]) == 2
    assert "mpqa" in capsys.readouterr().err
    (done,) = Evidence.read(tmp_path).results
    assert done.model == "lstm"
    done.model_copy(update={"settings": done.settings | {"epochs": 99}}).write(tmp_path)
    with pytest.raises(SemtreeError, match="no results of today's runs"):
        Evidence.read(tmp_path)
