"""A classifier and tagger with no tree. It shows what a tree costs, and serves as a teacher."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self

from semtree import store
from semtree.core.explanation import Verdict
from semtree.core.grammar import CLASSES
from semtree.nn.batching import by_length
from semtree.nn.devices import choose_device
from semtree.nn.inference import inference
from semtree.nn.tagger import TaggerNetwork
from semtree.nn.weights import load_weights
from semtree.text import Input, Word, segment

_MOST_WORDS = 300  # a longer text is read from its end, where writers sum up


class TaggedSpan(NamedTuple):
    """A run of words of one polarity, by character offsets."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
class Tagging(Verdict):
    spans: tuple[TaggedSpan, ...]


class Tagger:
    def __init__(self, name: str, network: TaggerNetwork) -> None:
        self.name, self.network = name, network

    @classmethod
    def load(
        cls,
        model: str | Path,
        device: str = "auto",
        base: str | None = None,
        *,
        int8: bool = True,
    ) -> Self:
        folder = store.locate(model)
        manifest = store.read_manifest(folder, store.TaggerManifest)
        network = TaggerNetwork(manifest.network, base, manifest.base)
        load_weights(folder, manifest, network)
        network.to(choose_device(device))
        if int8:
            network.encoder.use_int8(training=False)
        return cls(manifest.name, network)

    def probabilities(
        self, texts: Sequence[Sequence[str]]
    ) -> list[tuple[list[float], list[list[float]]]]:
        """Return the probabilities of the classes for each text, and for each of its words."""
        found = {}
        for rows in by_length(list(map(len, texts))):
            with inference(self.network):
                verdicts, words = self.network([texts[row] for row in rows])
            for row, verdict, own in zip(rows, verdicts.exp(), words.exp(), strict=True):
                found[row] = verdict.tolist(), own[: len(texts[row])].tolist()
        return [found[row] for row in range(len(texts))]

    def predict_many(self, inputs: Iterable[Input]) -> list[Tagging]:
        """Read each input as one run of words, across its sentences."""
        texts = [
            [word for words in segment(given).sentences for word in words][-_MOST_WORDS:]
            for given in inputs
        ]
        found = self.probabilities([[word.form for word in words] for words in texts])
        return [
            Tagging(
                _likeliest(verdict),
                dict(zip(CLASSES, verdict, strict=True)),
                tuple(_spans(words, list(map(_likeliest, tags)))),
            )
            for words, (verdict, tags) in zip(texts, found, strict=True)
        ]


def _likeliest(probabilities: list[float]) -> str:
    return CLASSES[probabilities.index(max(probabilities))]


def _spans(words: Sequence[Word], labels: Sequence[str]) -> Iterator[TaggedSpan]:
    for label, run in groupby(range(len(words)), labels.__getitem__):
        places = list(run)
        if label != "neutral":
            yield TaggedSpan(words[places[0]].start, words[places[-1]].end, label)
