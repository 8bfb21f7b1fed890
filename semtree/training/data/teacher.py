"""A teacher marks unlabelled texts, for distillation. Its marks are saved, so a run resumes."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from tqdm import tqdm

from semtree.core.grammar.definition import Grammar
from semtree.core.results.explanation import Explanation, Node, SentenceExplanation
from semtree.core.results.opinions import telling_words
from semtree.core.results.tree import FlatTree
from semtree.corpora.reading import Corpora
from semtree.models.semantic.model import Model
from semtree.store import fingerprint, locate
from semtree.text import Word, segment
from semtree.training import processes
from semtree.training.data.examples import (
    Example,
    Group,
    KnownOpinion,
    Sentence,
    run_pins,
    words_by_sentence,
)
from semtree.training.data.held_out import HeldOut
from semtree.training.data.marked import positions_of, takes_marks
from semtree.training.data.ordering import in_mixed_order, round_robin, stable_hash
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically

DOMAINS = (  # the texts come from these files in turn; one that stands twice gives twice as many
    *("text/airlines", "text/android_apps", "text/clothing", "text/employers", "text/social_app"),
    *("text/dynasent_r1", "text/dynasent_r2") * 2,
    "sentences/tweets_train",
    *("amazon/books", "amazon/dvd", "amazon/electronics", "amazon/kitchen"),
    *("extra/imdb_counterfactual_train", "extra/pros_cons", "sentences/suggestions"),
    *("sentences/cebab", "opinions/oats_hotels_train", "opinions/oats_amazon_ff_train"),
)
_PASSAGE = 3  # sentences; a longer review is cut into such passages
_CHUNK = 1_000  # texts in one saved file
_LIKELY = 0.6  # the marginal from which a span of the teacher's tree is a constituent


class Teacher(NamedTuple):
    """Which model marks, how it is loaded, and where its marks are kept."""

    model: str
    device: str
    base: str | None
    folder: Path


def unlabelled_texts(corpora: Corpora, count: int, held_out: HeldOut) -> list[str]:
    """Take passages from each domain in turn, in a fixed order, but none that is held out."""

    def passages(name: str) -> Iterator[str]:
        texts = {row["text"].strip() for row in corpora.records(name, "text")}
        for text in in_mixed_order(texts):
            sentences = words_by_sentence(text) if any(map(str.isalpha, text)) else ()
            if not held_out.overlaps([tuple(word.form for word in s) for s in sentences]):
                parts = (sentences[at : at + _PASSAGE] for at in range(0, len(sentences), _PASSAGE))
                yield from (text[part[0][0].start : part[-1][-1].end] for part in parts)

    streams = {name: passages(name) for name in DOMAINS}
    return list(dict.fromkeys(islice(round_robin(streams[name] for name in DOMAINS), count)))


def taught_examples(teacher: Teacher, texts: Sequence[str], grammar: Grammar) -> list[Example]:
    """The processes of a run share the marking."""
    identity = fingerprint(locate(teacher.model))
    chunks = [texts[at : at + _CHUNK] for at in range(0, len(texts), _CHUNK)]
    names = (stable_hash(repr((identity, chunk))) for chunk in chunks)
    paths = [teacher.folder / f"teacher-{name:08x}.json" for name in names]
    model = cache(lambda: _loaded(teacher, grammar))
    for path, chunk in tqdm(processes.own_share([*zip(paths, chunks, strict=True)]), "Marking"):
        if not path.exists():
            found = filter(None, model().explain_many(chunk, errors="skip"))
            write_atomically(path, json.dumps(list(map(_marks, found))).encode())
    processes.wait_for_all()
    examples: list[Example] = []
    for path in paths:
        try:
            examples += (_example(marks, grammar) for marks in json.loads(path.read_bytes()))
        except (ValueError, LookupError, TypeError) as error:
            raise SemtreeError(f"{path} is damaged; delete it to mark again") from error
    return examples


def _loaded(teacher: Teacher, grammar: Grammar) -> Model:
    model = Model.load(teacher.model, teacher.device, teacher.base)
    if not takes_marks(model.grammar) or not set(model.grammar.rules) <= set(grammar.rules):
        raise SemtreeError(
            f"the teacher {teacher.model} has the grammar {model.grammar.name}; a teacher needs "
            f"the feedback grammar, and no rule that {grammar.name} lacks"
        )
    return model


def _marks(explanation: Explanation) -> dict[str, Any]:
    pairs = zip(explanation.sentences, segment(explanation.text).sentences, strict=True)
    return {
        "verdict": [round(share, 3) for share in explanation.probabilities.values()],
        "sentences": [_sentence_marks(sentence, words) for sentence, words in pairs],
    }


def _sentence_marks(sentence: SentenceExplanation, words: Sequence[Word]) -> dict[str, Any]:
    tree, flat = sentence.tree, FlatTree.of(sentence.tree)
    places = {(node.start, node.end): span for span, node in tree.by_words().items()}

    opinions: dict[tuple[int, ...], tuple[list[int], float]] = {}
    for o in sentence.opinions:
        own = telling_words(flat, positions_of((o.start, o.end), words))
        target = opinions.setdefault(own, ([], o.base_strength))[0]
        target += positions_of((o.target.start, o.target.end), words) if o.target else ()
    groups: list[list[int]] = []
    for start, end in sorted((x.start, x.end) for x in (*sentence.opinions, *sentence.asides)):
        group = positions_of((start, end), words)
        if groups and group[0] < groups[-1][1]:  # one operator serves several opinions
            groups[-1][1] = max(groups[-1][1], group[-1] + 1)
        else:
            groups.append([group[0], group[-1] + 1])
    return {
        "forms": [word.form for word in words],
        "runs": [(*places[node.start, node.end], role) for node, role in _runs(tree)],
        "brackets": [
            places[x.start, x.end] for x in tree.walk() if x.children and x.probability > _LIKELY
        ],
        "groups": groups,
        "opinions": [(own, *known) for own, known in opinions.items() if own],
    }


def _runs(node: Node) -> Iterator[tuple[Node, str]]:
    """Yield each word with its role, but parts or operators that are joined as one node."""
    grammar = node.grammar
    if not node.children:
        yield node, node.role if node.role in grammar.parts else node.label
        return
    left, right = (child.label for child in node.children)
    if left == right and grammar.labels[left].function != "value":
        yield node, left
    else:
        yield from chain.from_iterable(map(_runs, node.children))


def _example(marks: dict[str, Any], grammar: Grammar) -> Example:
    sentences = tuple(
        Sentence(
            tuple(own["forms"]),
            brackets=frozenset(map(tuple, own["brackets"])),
            pins=tuple(p for i, j, role in own["runs"] for p in run_pins((i, j), role, grammar)),
            annotated=True,
            groups=tuple(Group(start, end) for start, end in own["groups"]),
            opinions=tuple(KnownOpinion(tuple(x), tuple(y), z) for x, y, z in own["opinions"]),
        )
        for own in marks["sentences"]
    )
    shares = tuple(marks["verdict"])
    return Example(sentences, shares.index(max(shares)), shares=shares)
