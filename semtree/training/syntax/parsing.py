"""Train the constituency parser."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from semtree import store
from semtree.core.parse import Parse, Span
from semtree.corpora.reading import Corpora, letters
from semtree.evaluation.metrics import parse_scores
from semtree.models.syntax.parser import Parser
from semtree.nn.encoders.encoding import pad_rows
from semtree.nn.encoders.vectors import shared_vectors
from semtree.nn.parsing import ParserNetwork
from semtree.nn.runtime.devices import choose_device
from semtree.nn.weights import save_network
from semtree.training.data.treebank import given_forms
from semtree.training.recipe import ParserRecipe
from semtree.training.run import loop
from semtree.training.run.batches import batched

_RARE = 8  # a chain of labels that is seen less often is learned as its top label
_TYPED_SHARE = 0.3  # of sentences in an epoch, which are split as typed text is
_SHORT = 12  # letters; a sentence this short is found inside others by chance
_CLITIC = re.compile("re|ve|ll|d|m|s")


def train_parser(
    recipe: ParserRecipe, data: Path, output: Path, device: str = "auto"
) -> store.ParserManifest:
    """Train into the folder `output`, resuming the run that it holds, if any."""
    loop.prepare(output)
    corpora = Corpora(data)
    parses = [Parse(given_forms(parse), parse.labels) for parse in training_parses(corpora)]
    counts = Counter(chain for parse in parses for _, chain in _phrases(parse))
    manifest = store.ParserManifest(
        name=recipe.name,
        description=recipe.description,
        network=recipe.network,
        vectors=shared_vectors().fingerprint,
        tags=tuple(sorted({tag for parse in parses for tag in parse.tags} | {"JJ", "NN"})),
        labels=tuple(sorted({c if n >= _RARE else c.split()[0] for c, n in counts.items()})),
    )
    torch.manual_seed(recipe.seed)
    network = ParserNetwork(recipe.network, len(manifest.tags), len(manifest.labels))
    network.to(choose_device(device))
    development = corpora.parses("dev")

    def validate() -> float:
        return measure(Parser(manifest, network), development)["bracket_f1"]

    rng, typed = random.Random(recipe.seed), list(map(as_typed, parses))
    epochs = []
    for _ in range(recipe.epochs):
        drawn = [pair[rng.random() < _TYPED_SHARE] for pair in zip(parses, typed, strict=True)]
        epochs.append(batched(drawn, recipe.batch_size, lambda parse: len(parse.words), rng))
    rates = [
        loop.ParameterGroup(list(network.parameters()), recipe.learning_rate, recipe.weight_decay)
    ]
    task = loop.Task[Parse](network, rates, partial(_loss, network, manifest), validate)
    record = loop.fit(task, recipe, epochs, output)
    test = measure(Parser(manifest, network), corpora.parses("test"))
    record |= {"sentences": len(parses), "test": test}
    manifest = manifest.model_copy(update={"training": record})
    save_network(output, network, manifest)
    loop.finish(output)
    return manifest


def measure(parser: Parser, parses: Sequence[Parse]) -> dict[str, float]:
    found = parser.parse_many(parse.words for parse in parses)
    return parse_scores([parse for (parse,) in found], parses)


def training_parses(corpora: Corpora) -> list[Parse]:
    """Return SST-2's and MR's parses, less all that overlap an SST dev or test sentence."""
    held_out = [
        letters(tree) for s in ("dev", "test") for tree in corpora.sst(s) + corpora.parses(s)
    ]
    exact, joined = set(held_out), "\n".join(held_out)
    openings: dict[str, list[str]] = {}
    for text in held_out:
        openings.setdefault(text[:_SHORT], []).append(text)

    def overlaps(text: str) -> bool:
        holds = (
            text.startswith(other, at)
            for at in range(len(text) - _SHORT + 1)
            for other in openings.get(text[at : at + _SHORT], ())
        )
        return text in exact or any(holds) or (len(text) >= _SHORT and text in joined)

    distinct = {letters(parse): parse for parse in corpora.mr_parses() + corpora.parses("train")}
    return [parse for text, parse in distinct.items() if not overlaps(text)]


def as_typed(parse: Parse) -> Parse:
    """Join what the treebank splits and our tokeniser does not: "well - made", "' re", "- -"."""
    words, tags = parse.words, parse.tags
    cuts = [
        at
        for at in range(1, len(words))
        if "HYPH" not in tags[at - 1 : at + 1]
        and words[at - 1 : at + 1] != ("-", "-")
        and not (words[at - 1] == "'" and _CLITIC.fullmatch(words[at]))
    ]
    place = {cut: at for at, cut in enumerate([0, *cuts, len(words)])}
    pieces = list(zip([0, *cuts], [*cuts, len(words)], strict=True))
    labels = {
        (place[i], place[j]): chain
        for (i, j), chain in parse.labels.items()
        if i in place and j in place
    }
    for at, (i, j) in enumerate(pieces):
        if j > i + 1:
            above = labels.get((at, at + 1), ())
            modifier = above[-1:] in (("ADJP",), ("NML",))
            labels[at, at + 1] = (*above[:-1], "JJ") if modifier else (*above, tags[j - 1])
    return Parse(tuple("".join(words[i:j]) for i, j in pieces), labels)


def _phrases(parse: Parse) -> Iterator[tuple[Span, str]]:
    """Yield each constituent's labels as one string, without tags."""
    for (i, j), labels in parse.labels.items():
        if chain := labels[: -1 if j == i + 1 else None]:
            yield (i, j), " ".join(chain)


def _loss(network: ParserNetwork, known: store.ParserManifest, batch: Sequence[Parse]) -> Tensor:
    """The CRF's loss, but for a constant: every binarisation of a parse has the same score."""
    scores = network([parse.words for parse in batch])
    index = {chain: at for at, chain in enumerate(known.labels)}
    places = [
        (row, i, j - 1, index.get(chain, index.get(chain.split()[0], 0)))
        for row, parse in enumerate(batch)
        for (i, j), chain in _phrases(parse)
    ]
    gold = torch.tensor(places, dtype=torch.long, device=scores.tag.device).view(-1, 4)
    brackets = scores.bracketings.log_partition.sum() - scores.label[gold.unbind(1)].sum()
    tags = pad_rows([list(map(known.tags.index, parse.tags)) for parse in batch], -100)
    tagging = cross_entropy(scores.tag.transpose(1, 2), tags.to(gold.device), reduction="sum")
    return (brackets + tagging) / scores.lengths.sum()
