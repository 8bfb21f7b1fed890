"""The suites of `semtree evaluate`. docs/results.md defines each figure."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

from semtree.core.grammar.definition import CLASSES, LABELS
from semtree.core.results.comparison import right_branching
from semtree.core.results.explanation import Explanation, Node, Verdict
from semtree.core.results.syntax_explanation import FIVE_CLASSES, likeliest
from semtree.core.results.verdicts import leaning
from semtree.corpora.reading import Corpora, sst_class
from semtree.evaluation import metrics
from semtree.evaluation.metrics import GivesVerdicts, percent
from semtree.models.semantic.model import Model
from semtree.models.syntax.model import SyntaxModel

Figures = dict[str, float]
_OPERATOR = {"negation": "D", "contrast_but": "+", "concession_although": "-", "irrealis": "I"}


def sst(model: Model, corpora: Corpora, split: str) -> Figures:
    trees = [tree for tree in corpora.sst(split) if sst_class(tree.spans[tree.root]) != 1]
    found = model.explain_many([tree.words for tree in trees])
    figures = two_way("sst2", found, [CLASSES[sst_class(tree.spans[tree.root])] for tree in trees])
    pairs: dict[str, list[tuple[str, str]]] = {"phrase": [], "word": []}
    for tree, explanation in zip(trees, found, strict=True):
        for (i, j), node in explanation.sentences[0].tree.by_words().items():
            if (i, j) in tree.spans and j - i < len(tree.words):
                human = CLASSES[sst_class(tree.spans[i, j])]
                pairs["word" if j - i == 1 else "phrase"].append((node.polarity, human))
    return figures | {f"{size}_agreement": metrics.mean_recall(p) for size, p in pairs.items()}


def skeleton(model: Model, corpora: Corpora, split: str) -> Figures:
    parses = corpora.parses(split)
    found = model.explain_many([parse.words for parse in parses])
    candidates = {
        "tree_f1": [set(e.sentences[0].tree.by_words()) for e in found],
        "tree_f1_right_branching": [right_branching(len(p.words)) for p in parses],
        "tree_f1_binarised_parse": [set(parse.binarised) for parse in parses],
    }
    return {
        name: metrics.tree_f1(zip(spans, (parse.spans for parse in parses), strict=True))
        for name, spans in candidates.items()
    }


def composition(model: Model, corpora: Corpora, _split: str) -> Figures:
    rows = corpora.rows("eval/composition", "phenomenon", "cue")
    found = model.explain_many([row["text"] for row in rows])
    uses, weakened = defaultdict(list), []
    for row, explanation in zip(rows, found, strict=True):
        kind, label = row["phenomenon"], row["label"]
        # A "would" in praise, as in "I would buy it again", is not meant to act.
        if kind in _OPERATOR and (kind, label) != ("irrealis", "positive"):
            leaf = _acting(explanation, row["cue"], _OPERATOR[kind])
            uses[kind].append(leaf is not None and explanation.label == label)
            if leaf and explanation.label == label:
                muted = model.explain(row["text"], {leaf.text: "O"})
                weakened.append(_log_odds(explanation, label) - _log_odds(muted, label) > 0.1)
    right = (e.label == row["label"] for e, row in zip(found, rows, strict=True))
    return (
        {"composition_accuracy": percent(right)}
        | {f"rule_use_{kind}": percent(hits) for kind, hits in uses.items()}
        | {"operators_matter": percent(weakened)}
    )


def entries(model: Model, _corpora: Corpora, _split: str) -> Figures:
    """Give a word each polarity in turn, whatever it usually means."""
    frames = (  # the figure, the sentence, and whether the verdict should follow the entry
        ("entries_obeyed", "Our {noun} turned out {word}.", True),
        ("entries_obeyed", "Honestly, this {noun} wasn't {word}.", False),
        ("entries_obeyed", "Although the manual is {0}, the {noun} is {word}.", True),
        ("entries_outweighed", "It looked {word} at first, but the {noun} is {0}.", False),
        ("entries_outweighed", "The {noun} was {0}, {word}, {1} and {2}.", False),
    )
    rivals = {"P": ("awful", "flimsy", "dull"), "N": ("superb", "sturdy", "charming")}
    hits = defaultdict(list)
    for word, role in product(("wicked", "heavy", "basic", "perfect", "nasty", "blorfy"), "PN"):
        cases = list(product(frames, ("tent", "concert", "curry", "printer")))
        texts = [frame.format(*rivals[role], noun=n, word=word) for (_, frame, _), n in cases]
        verdicts = model.predict_many(texts, {word: role})
        for ((figure, _, follows), _), verdict in zip(cases, verdicts, strict=True):
            hits[figure].append(verdict.label == CLASSES[2 * ((role == "P") == follows)])
    return {figure: percent(found) for figure, found in hits.items()}


def domains(model: GivesVerdicts, corpora: Corpora, _split: str) -> Figures:
    def judge(file: str, classes: Sequence[str]) -> tuple[Sequence[Verdict], list[str]]:
        rows = [row for row in corpora.rows(f"eval/{file}") if row["label"] in classes]
        return model.predict_many([row["text"] for row in rows]), [row["label"] for row in rows]

    verdicts, labels = judge("dynasent_r2_dev", CLASSES)
    answers = [
        (v.probabilities[v.label], v.label == label)
        for v, label in zip(verdicts, labels, strict=True)
    ]
    return (
        two_way("customer_reviews", *judge("customer_reviews", CLASSES[::2]))
        | two_way("long_reviews", *judge("imdb_counterfactual_dev", CLASSES[::2]))
        | _judged("dynasent", answers)
    )


def _sst_by_syntax(model: SyntaxModel, corpora: Corpora, split: str) -> Figures:
    trees = corpora.sst(split)
    found = model.predict_many([tree.words for tree in trees])
    pairs = [(v, tree.spans[tree.root]) for v, tree in zip(found, trees, strict=True)]
    polar = [(verdict, CLASSES[sst_class(label)]) for verdict, label in pairs if label != "2"]
    right = (likeliest(verdict.classes) == FIVE_CLASSES[int(label)] for verdict, label in pairs)
    five = {"sst5_accuracy": percent(right)} if len(found[0].classes) == 5 else {}
    return five | two_way("sst2", *zip(*polar, strict=True))


def suites_for(model: Model | SyntaxModel) -> dict[str, Callable[[Any, Corpora, str], Figures]]:
    if isinstance(model, SyntaxModel):
        return {"sst": _sst_by_syntax, "domains": domains}
    return {suite.__name__: suite for suite in (sst, skeleton, composition, entries, domains)}


def two_way(name: str, verdicts: Sequence[Verdict], labels: Sequence[str]) -> Figures:
    answers = []
    for verdict, label in zip(verdicts, labels, strict=True):
        side = leaning(verdict.score)
        confidence = 1 / (1 + math.exp(-_log_odds(verdict, side)))
        answers.append((confidence, side == label))
    return _judged(name, answers)


def _judged(name: str, answers: Sequence[tuple[float, bool]]) -> Figures:
    return {
        f"{name}_accuracy": percent(right for _, right in answers),
        f"{name}_calibration_error": metrics.calibration_error(answers),
    }


def _log_odds(verdict: Verdict, label: str) -> float:
    negative, positive = (math.log(max(verdict.probabilities[c], 1e-30)) for c in CLASSES[::2])
    return positive - negative if label == "positive" else negative - positive


def _acting(explanation: Explanation, cue: str, operator: str) -> Node | None:
    """Return the leaf in which the cue word ends, if it is that operator or a newer one."""
    text = explanation.text.replace("’", "'")
    ends = [match.end() for match in re.finditer(rf"{re.escape(cue)}\b", text, re.IGNORECASE)]
    leaves = (leaf for s in explanation.sentences for leaf in s.tree.leaves())
    at_cue = (leaf for leaf in leaves if any(leaf.start < end <= leaf.end for end in ends))
    acting = (leaf for leaf in at_cue if leaf.label == operator or leaf.label not in LABELS)
    return next(acting, None)
