"""`semtree data`: fetch the study's corpora from their makers, and check a folder of them."""

import hashlib
import html
import io
import json
import re
import tarfile
import urllib.request
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from http.client import HTTPException
from pathlib import Path
from typing import NamedTuple

from semtree.corpora.reading import AMAZON_DOMAINS, MPQA, Corpora
from semtree.util.errors import SemtreeError
from semtree.util.files import decode_text, make_folder, read_bytes, write_atomically

_SST = "https://nlp.stanford.edu/sentiment/", "trainDevTestTrees_PTB.zip"
_AMAZON = "https://www.cs.jhu.edu/~mdredze/datasets/sentiment/", "domain_sentiment_data.tar.gz"
_PARSES = (
    "https://raw.githubusercontent.com/changmenseng/semantic_tree/"
    "b8c608f6fca8acde671817e20b58ba19fb608b1f/resources/dataset/"
)
_SECONDS = 60
_DAMAGE = OSError, EOFError, KeyError, ValueError, tarfile.TarError, zipfile.BadZipFile, zlib.error
# Each file's rows, and the digest of the copy that the shipped results were made from.
EXPECTED = {
    "sst/train.txt": (8_544, "7f35fb1965e7"),
    "sst/dev.txt": (1_101, "dd59fca9b06d"),
    "sst/test.txt": (2_210, "f2760727591e"),
    "parses/sst2_train.tsv": (6_920, "107091ed4782"),
    "parses/sst2_dev.tsv": (872, "7ff17a9d2c55"),
    "parses/sst2_test.tsv": (1_821, "d10922600210"),
    "parses/mr_fold0.tsv": (1_067, "1b48e8f335a2"),
    "parses/mr_fold1.tsv": (1_067, "23138cfa3140"),
    "parses/mr_fold2.tsv": (1_066, "b6b0c6c7ed60"),
    "parses/mr_fold3.tsv": (1_066, "8d735e0261ee"),
    "parses/mr_fold4.tsv": (1_066, "96da707cd1e8"),
    "parses/mr_fold5.tsv": (1_066, "7714f590a3d5"),
    "parses/mr_fold6.tsv": (1_066, "f23696d2c2b1"),
    "parses/mr_fold7.tsv": (1_066, "c33df51e9845"),
    "parses/mr_fold8.tsv": (1_066, "edab105baaf2"),
    "parses/mr_fold9.tsv": (1_066, "b2301293fc98"),
    **{f"amazon/{domain}.jsonl": (2_000, "") for domain in AMAZON_DOMAINS},
}

Download = Callable[[str, str], bytes]


class Checked(NamedTuple):
    name: str
    usable: bool
    remark: str


def fetch(folder: Path, source: str | None = None) -> Iterator[str]:
    """Make each file that the folder lacks, and yield its name. A bad download leaves no file.

    `source` is a folder or an address that holds the makers' files under their own names.
    """

    @lru_cache(maxsize=1)
    def download(site: str, name: str) -> bytes:
        if source and not re.match("https?://", source):
            nested = Path(source, name)
            return read_bytes(nested if nested.exists() else Path(source, nested.name))
        return _download(f"{source.rstrip('/')}/{name}" if source else site + name)

    for name, (count, _) in EXPECTED.items():
        if not (path := folder / name).exists():
            try:
                rows = _MAKERS[path.parent.name](path.stem, download)
            except _DAMAGE as error:
                message = f"the download for {name} is damaged, or is another file"
                raise SemtreeError(message) from error
            if len(rows) != count:
                raise SemtreeError(f"the download for {name} has {len(rows):,} rows, not {count:,}")
            make_folder(path.parent)
            write_atomically(path, "".join(f"{row}\n" for row in rows).encode())
            yield name


def check(folder: Path) -> Iterator[Checked]:
    """Read each file as training would."""
    corpora = Corpora(folder)
    readers: dict[str, Callable[[str], object]] = {
        "sst": corpora.sst,
        "parses": corpora.labelled_parses,
        "amazon": corpora.reviews,
    }
    for name, (count, digest) in EXPECTED.items():
        try:
            readers[Path(name).parent.name](Path(name).stem)
            rows = corpora.read(name, str)
        except SemtreeError as error:
            yield Checked(name, False, str(error) if (folder / name).exists() else "missing")
            continue
        same = hashlib.sha256("\n".join(rows).encode()).hexdigest().startswith(digest)
        note = "" if same else "; not the copy that the shipped results were made from"
        remark = f"{len(rows):,} rows" + (note if len(rows) == count else f", not {count:,}")
        yield Checked(name, len(rows) == count, remark)
    if not (folder / MPQA).exists():
        remark = "missing; only the LR models need it, and its makers hand it out through a form"
        yield Checked(MPQA, True, remark)


def _download(address: str) -> bytes:
    try:
        with urllib.request.urlopen(address, timeout=_SECONDS) as response:
            return response.read()
    except (OSError, ValueError, HTTPException) as error:
        raise SemtreeError(
            f"cannot download {address}: {getattr(error, 'reason', error)}; "
            "save it in a folder, and name that with --from"
        ) from error


def _lines(content: bytes) -> list[str]:
    return [line.strip() for line in decode_text(content, "a download").split("\n") if line.strip()]


def _sst(split: str, download: Download) -> list[str]:
    with zipfile.ZipFile(io.BytesIO(download(*_SST))) as archive:
        return _lines(archive.read(f"trees/{split}.txt"))


def _parses(name: str, download: Download) -> list[str]:
    start = {
        "sst2_train": "sst2/sent/train_",
        "sst2_dev": "sst2/dev_",
        "sst2_test": "sst2/test_",
    }.get(name, f"MR/{name[-1]}.")
    labels, parses = (
        _lines(download(_PARSES, start + end)) for end in ("labels.txt", "sents.parse.txt")
    )
    return [f"{label}\t{parse}" for label, parse in zip(labels, parses, strict=True)]


def _amazon(domain: str, download: Download) -> list[str]:
    """The files only look like XML."""

    def field(review: str, name: str) -> str:
        found = re.search(f"<{name}>(.*?)</{name}>", review, re.DOTALL)
        return html.unescape(found[1]).strip() if found else ""

    rows, folder = [], domain.replace("kitchen", "kitchen_&_housewares")
    with tarfile.open(fileobj=io.BytesIO(download(*_AMAZON))) as archive:
        for label in ("positive", "negative"):
            file = archive.extractfile(f"sorted_data_acl/{folder}/{label}.review")
            content = file.read().decode(errors="replace") if file else ""
            for review in re.findall("<review>(.*?)</review>", content, re.DOTALL):
                text, title = field(review, "review_text"), field(review, "title")
                rows.append({"text": text, "label": label, "title": title})
    return list(map(json.dumps, rows))


_MAKERS = {"sst": _sst, "parses": _parses, "amazon": _amazon}
