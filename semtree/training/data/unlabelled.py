"""Unlabelled sentences for a teacher, and its labels, which are saved so that a run resumes."""

import json
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tqdm import trange

from semtree.corpora.reading import Corpora
from semtree.store import fingerprint, locate
from semtree.training.data.examples import sentences_of
from semtree.util.errors import SemtreeError
from semtree.util.files import write_atomically

DOMAINS = (  # the files that the sentences come from
    "text/airlines",
    "text/android_apps",
    "text/clothing",
    "text/dynasent_r1",
    "text/dynasent_r2",
    "text/employers",
    "text/social_app",
    "amazon/electronics",
    "amazon/kitchen",
    "extra/imdb_counterfactual_train",
)
_CHUNK = 500  # sentences in one saved file

Forms = tuple[str, ...]
T = TypeVar("T")


class Teacher(NamedTuple):
    """Which model labels, how it is loaded, and where its labels are kept."""

    model: str
    device: str
    base: str | None
    folder: Path


def in_mixed_order(texts: Iterable[str]) -> list[str]:
    return sorted(texts, key=lambda text: (zlib.crc32(text.encode(errors="replace")), text))


def unlabelled_sentences(
    corpora: Corpora, count: int, is_wanted: Callable[[Forms], bool] = bool
) -> list[Forms]:
    """Take from each domain in turn, in a fixed and mixed order."""

    def of_domain(name: str) -> Iterator[Forms]:
        texts = {row["text"] for row in corpora.records(name, "text")}
        for text in in_mixed_order(texts):
            found = sentences_of(text) if any(map(str.isalpha, text)) else ()
            yield from (s.forms for s in found if 3 <= len(s.forms) <= 32 and is_wanted(s.forms))

    distinct: dict[Forms, None] = {}
    for forms in filter(None, chain.from_iterable(zip_longest(*map(of_domain, DOMAINS)))):
        distinct[forms] = None
        if len(distinct) == count:
            break
    return list(distinct)


def ask_teacher(
    teacher: Teacher,
    sentences: Sequence[Forms],
    label: Callable[[Sequence[Forms]], Sequence[Any]],
    read: Callable[[Forms, Any], T],
) -> list[T]:
    """`label` gives a JSON value for each sentence that has none saved, and `read` uses it."""
    identity = fingerprint(locate(teacher.model))
    found: list[T] = []
    for start in trange(0, len(sentences), _CHUNK, desc=f"Asking {teacher.model}"):
        chunk = sentences[start : start + _CHUNK]
        path = teacher.folder / f"teacher-{zlib.crc32(repr((identity, chunk)).encode()):08x}.json"
        if not path.exists():
            write_atomically(path, json.dumps(label(chunk)).encode())
        try:
            found += map(read, chunk, json.loads(path.read_bytes()))
        except (ValueError, LookupError, TypeError) as error:
            raise SemtreeError(f"{path} is damaged; delete it to label again") from error
    return found
