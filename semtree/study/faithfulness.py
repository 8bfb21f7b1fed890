"""Is the explanation faithful? Rank a sentence's words, delete the top ones, and judge it again.

The measures are ERASER's (DeYoung et al. 2020). Comprehensiveness is how much the verdict's
probability falls without the top words, and sufficiency how much it falls with only those.
"""

import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import fmean, stdev

import numpy as np
import torch
from numpy.typing import NDArray

from semtree.chart import TreeDistribution
from semtree.chart.logspace import allow
from semtree.corpora.reading import Corpora
from semtree.models.semantic.model import Model
from semtree.models.semantic.prediction import encode
from semtree.models.semantic.word_effects import odds_if_neutral
from semtree.nn.runtime.inference import inference
from semtree.study.evidence import sign_flip_test
from semtree.study.results import Findings
from semtree.study.runs import FaithfulnessRecipe
from semtree.text import segment
from semtree.util.errors import SemtreeError

SHARES = (0.01, 0.05, 0.1, 0.2, 0.5)  # of the words, rounded up
_NOTHING = ["."]  # a model reads no empty text
_GAP = "§"

Words = Sequence[str]
Ranker = Callable[[Model, Sequence[Words]], Iterable[Sequence[float] | NDArray]]


def measure(
    recipe: FaithfulnessRecipe, corpora: Corpora, device: str, base: str | None
) -> tuple[Findings, float]:
    """Return the findings, and the seconds spent on ranking."""
    try:
        import shap  # noqa: F401 - fail before the slow work
    except ImportError as error:
        raise SemtreeError(
            f"{recipe.name} needs SHAP: install semtree with its extra [peers]"
        ) from error
    model = Model.load(recipe.model, device, base)
    polar = [tree.words for tree in corpora.sst(recipe.split) if tree.spans[tree.root] != "2"]
    chosen = random.Random(recipe.seed).sample(polar, min(recipe.sentences, len(polar)))
    sentences = [[word.replace("\xa0", "-") for word in words] for words in chosen]
    falls, seconds = {}, {}
    for name, rank in RANKERS.items():
        list(rank(model, sentences[:2]))  # compile and warm up
        start = time.process_time()
        scores = list(rank(model, sentences))
        seconds[name] = time.process_time() - start
        falls[name] = np.array([fall(model, *pair) for pair in zip(sentences, scores, strict=True)])
    methods = {}
    for name, own in falls.items():
        figures = {"milliseconds": 1000 * seconds[name] / len(sentences)}
        for what, values in zip(("comprehensiveness", "sufficiency"), own.T, strict=True):
            figures |= {what: fmean(values), f"{what}_error": stdev(values) / len(values) ** 0.5}
        figures["p"] = sign_flip_test(own[:, 0] - falls["SHAP"][:, 0])
        methods[name] = {what: round(value, 4) for what, value in figures.items()}
    return Findings(details={"methods": methods}), round(sum(seconds.values()))


def fall(model: Model, words: Words, scores: Sequence[float] | NDArray) -> tuple[float, float]:
    """Return comprehensiveness and sufficiency, each as a mean over `SHARES`."""
    ranks = np.argsort(np.argsort(-np.asarray(scores), kind="stable"))
    tops = [ranks < math.ceil(share * len(words)) for share in SHARES]
    kept = [
        [w for w, keep in zip(words, mask, strict=True) if keep]
        for top in tops
        for mask in (~top, top)
    ]
    whole, *parts = model.predict_many([words, *(part or _NOTHING for part in kept)])
    falls = [whole.probabilities[whole.label] - part.probabilities[whole.label] for part in parts]
    return fmean(falls[::2]), fmean(falls[1::2])


def _what_ifs(model: Model, sentences: Sequence[Words], turns: Sequence[int] = ()) -> list[NDArray]:
    """Rank by the exact fall in the verdict's odds if a word had no role.

    Each of the `turns` first takes that many of the top words, and leaves them without a role.
    """
    network, calibrate = model.network, model.network.pooling.sentences
    neutral = torch.tensor([role == network.grammar.neutral for role in network.grammar.roles])
    found: dict[int, NDArray] = {}
    for rows, (potentials, *_) in encode(network, list(map(segment, sentences))):
        with inference(network):
            verdicts = calibrate(TreeDistribution(potentials).class_scores).argmax(-1)
            position = torch.arange(potentials.word.shape[1], device=verdicts.device)
            scores = torch.zeros_like(potentials.word[..., 0])
            for turn, count in enumerate((*turns, len(position))):
                taken = scores > 0
                word = torch.where(taken[..., None], allow(neutral).to(scores), potentials.word)
                odds = odds_if_neutral(replace(potentials, word=word), verdicts, calibrate)
                closed = taken | (position >= potentials.lengths[:, None])
                order = odds.nan_to_num().masked_fill(closed, math.inf).argsort(stable=True)
                ranks, highest = order.argsort(), len(position) * (len(turns) + 1 - turn)
                scores += ~closed * (ranks < count) * (highest - ranks)
        found.update(zip(rows, scores.cpu().numpy(), strict=True))
    return [found[row][: len(words)] for row, words in enumerate(sentences)]


def _account(model: Model, sentences: Sequence[Words]) -> Iterator[list[float]]:
    """A word's own bars in the account of the verdict."""
    for words in sentences:
        account = model.analyse(words).account()
        parts = account.contributions if account else ()
        bars = ([c.value for c in parts if c.kind == kind] for kind in ("word", "context"))
        yield [sum(pair) for pair in zip(*bars, strict=True)] or [0.0] * len(words)


def _at_random(_: Model, sentences: Sequence[Words]) -> Iterator[NDArray]:
    rng = np.random.default_rng(0)
    return (rng.random(len(words)) for words in sentences)


def _occlusion(model: Model, sentences: Sequence[Words]) -> Iterator[list[float]]:
    for words in sentences:
        without = ([*words[:at], *words[at + 1 :]] or _NOTHING for at in range(len(words)))
        whole, *parts = model.predict_many([words, *without])
        yield [-part.probabilities[whole.label] for part in parts]


def _shap(model: Model, sentences: Sequence[Words]) -> Iterator[NDArray]:
    """SHAP's default for text, told to delete words as the measures do."""
    import shap

    def probabilities(texts: Sequence[str]) -> NDArray:
        verdicts = model.predict_many(text.replace(_GAP, " ").split() or _NOTHING for text in texts)
        return np.array([list(verdict.probabilities.values()) for verdict in verdicts])

    masker = shap.maskers.Text(" ", mask_token=_GAP)
    explainer = shap.Explainer(probabilities, masker)
    for words in sentences:
        text = " ".join(words)
        yield explainer([text], silent=True).values[0][:, probabilities([text]).argmax()]


RANKERS: dict[str, Ranker] = {
    "What-ifs in turn": partial(_what_ifs, turns=(1, 1, 2, 3)),
    "What-ifs": _what_ifs,
    "Account": _account,
    "SHAP": _shap,
    "Occlusion": _occlusion,
    "Random": _at_random,
}
