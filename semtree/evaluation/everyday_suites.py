"""The suites on everyday text. They need further corpora, so they run only when named."""

from collections.abc import Callable
from typing import Any

from semtree.core.results.verdicts import leaning
from semtree.corpora.marks import SCORED_FILES, feedback_rows
from semtree.corpora.reading import Corpora
from semtree.evaluation import metrics
from semtree.evaluation.metrics import percent
from semtree.evaluation.opinions import feedback_figures, is_explicit, memd_figures
from semtree.models.semantic.model import Model

_TWEETS = 3_000  # the first so many are scored


def feedback(model: Model, corpora: Corpora, _split: str) -> dict[str, float]:
    rows = feedback_rows(corpora, "dev")
    return feedback_figures(rows, model.explain_many([row["text"] for row in rows]))


def opinions(model: Model, corpora: Corpora, split: str) -> dict[str, float]:
    files = (corpora.records(f"opinions/{x}_{split}", "text", "opinions") for x in SCORED_FILES)
    rows = [row for file in files for row in file if is_explicit(row)]
    return memd_figures(rows, model.explain_many([row["text"] for row in rows]))


def everyday(model: Model, corpora: Corpora, _split: str) -> dict[str, float]:
    """The verdict is right, and the row's plain word, if it names one, is not polar."""
    rows, hits = corpora.rows("eval/everyday"), []
    for row, found in zip(rows, model.explain_many([row["text"] for row in rows]), strict=True):
        leaves = (leaf for sentence in found.sentences for leaf in sentence.tree.leaves())
        blamed = any(x.text == row.get("plain") and x.polarity != "neutral" for x in leaves)
        hits.append(found.label == row["label"] and not blamed)
    return {"everyday": percent(hits)}


def free_text(model: metrics.GivesVerdicts, corpora: Corpora, split: str) -> dict[str, float]:
    files = "eval/spot_yelp", "eval/mixed_reviews", f"sentences/tweets_{split}"
    sentences, reviews, tweets = (
        list(zip(model.predict_many([row["text"] for row in rows]), rows, strict=True))
        for rows in (corpora.rows(file)[:_TWEETS] for file in files)
    )
    answers = [(v.probabilities[v.label], v.label == row["label"]) for v, row in sentences]
    return {
        "review_sentences": percent(right for _, right in answers),
        "review_sentences_calibration_error": metrics.calibration_error(answers),
        "mixed_reviews": percent(leaning(v.score) == row["label"] for v, row in reviews),
        "tweets": metrics.mean_recall((v.label, row["label"]) for v, row in tweets),
    }


SUITES: dict[str, Callable[[Any, Corpora, str], dict[str, float]]] = {
    suite.__name__: suite for suite in (feedback, opinions, everyday, free_text)
}
