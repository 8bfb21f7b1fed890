"""Train the classifier and tagger with no tree, on the sources of the guided models."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import torch
from torch import Tensor

from semtree import store
from semtree.core.grammar import CLASSES
from semtree.core.grammar_files import shipped_grammar
from semtree.corpora.opinions import MarkedSentence
from semtree.corpora.reading import Corpora
from semtree.nn.batching import by_length
from semtree.nn.devices import choose_device
from semtree.nn.encoding import pad_rows
from semtree.nn.tagger import TaggerNetwork
from semtree.nn.weights import save_network
from semtree.training.data.everyday_sources import EverydaySources
from semtree.training.data.examples import Example, Sentence, Variants
from semtree.training.data.sources import hold_out
from semtree.training.data.treebank import sst_examples
from semtree.training.objectives.losses import cross_entropy, verdict_terms, weighted_mean
from semtree.training.recipe import SourceName, TaggerRecipe
from semtree.training.run import loop
from semtree.training.run.development import leans_right
from semtree.training.run.schedule import plan

_UNKNOWN = -1


def train_tagger(
    recipe: TaggerRecipe, data: Path, output: Path, device: str = "auto", base: str | None = None
) -> store.TaggerManifest:
    """Train into the folder `output`, resuming the run that it holds, if any."""
    loop.prepare(output)
    sources, development = _sources(recipe, Corpora(data))
    torch.manual_seed(recipe.seed)
    network = TaggerNetwork(recipe.network, base).to(choose_device(device))
    if recipe.int8:
        network.encoder.use_int8(training=True)
    trained = [weight for weight in network.parameters() if weight.requires_grad]
    task: loop.Task[Example] = loop.Task(
        network,
        [loop.Rate(trained, recipe.learning_rate, recipe.weight_decay)],
        loss=lambda batch: _loss(network, batch),
        judge=lambda: _accuracy(network, development),
    )
    manifest = store.TaggerManifest(
        name=recipe.name,
        description=recipe.description,
        network=recipe.network,
        base=network.encoder.base,
        training=loop.fit(task, recipe, plan(sources, recipe), output),
    )
    save_network(output, network, manifest)
    loop.finish(output)
    return manifest


def _sources(
    recipe: TaggerRecipe, corpora: Corpora
) -> tuple[dict[SourceName, list[Variants]], list[Example]]:
    """Return each source's training examples, and the development examples of all."""
    everyday = EverydaySources(corpora, shipped_grammar("wide"), {}, recipe.longest_document)
    sources: dict[SourceName, list[Variants]] = {}
    development: list[Example] = []
    for name in recipe.sources:
        if name == "sst2":
            found = (v[0] for v in sst_examples(corpora, "train", binarise=False, polar=True))
            examples = list(map(_as_one_run, found))
        elif name in ("opinions", "complaints"):
            tagged = filter(None, map(_tagged, everyday.marked))
            examples = [e for e in tagged if (e.label == 0) == (name == "complaints")]
        else:
            examples = list(map(_as_one_run, everyday.examples(name)))
        kept, held_out = hold_out(examples)
        sources[name] = [(example,) for example in kept]
        development += (example for example in held_out if example.label is not None)
    return sources, development


def _as_one_run(example: Example) -> Example:
    """Join the sentences, and keep nothing but the verdict."""
    forms = tuple(form for sentence in example.sentences for form in sentence.forms)
    return replace(example, sentences=(Sentence(forms),))


def _tagged(marked: MarkedSentence) -> Example | None:
    """A word outside every mark is neutral, unless some opinion's words are not marked."""
    polar = [mark for mark in marked.marks if mark.polarity != "neutral"]
    if not marked.marks and not marked.alone:
        return None
    classes = {}
    if all(mark.words for mark in polar):
        classes = dict.fromkeys(range(len(marked.forms)), CLASSES.index("neutral"))
    for mark in polar:
        classes |= dict.fromkeys(range(*mark.words or (0, 0)), CLASSES.index(mark.polarity))
    polarities = {mark.polarity for mark in polar}
    label = CLASSES.index(polarities.pop()) if len(polarities) == 1 else None
    phrases = {(at, at + 1): own for at, own in classes.items()}
    return Example((Sentence(marked.forms, phrases=phrases),), label)


def _loss(network: TaggerNetwork, examples: Sequence[Example]) -> Tensor:
    of_texts, of_words = [], []
    for rows in by_length([example.words for example in examples]):
        batch = [examples[row] for row in rows]
        sentences = [example.sentences[0] for example in batch]
        verdicts, words = network([sentence.forms for sentence in sentences])
        tags = [
            [s.phrases.get((at, at + 1), _UNKNOWN) for at in range(len(s.forms))] for s in sentences
        ]
        of_texts.append(verdict_terms(verdicts, batch))
        of_words.append(cross_entropy(words, pad_rows(tags, _UNKNOWN).to(words.device)))
    return weighted_mean(of_texts) + 2 * weighted_mean(of_words)


@torch.no_grad()
def _accuracy(network: TaggerNetwork, examples: Sequence[Example]) -> float:
    hits: list[bool] = []
    for rows in by_length([example.words for example in examples]):
        verdicts, _ = network([examples[row].sentences[0].forms for row in rows])
        hits += leans_right(verdicts, [examples[row] for row in rows])
    return 100 * fmean(hits)
