"""`semtree data`, against a server on loopback that holds files like the makers'."""

import io
import json
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from semtree.cli import main
from semtree.corpora import fetching

REVIEW = (
    "<review>\n<title>\nA & B\n</title>\n"
    "<review_text>\nIt is &quot;{}&quot;\n<3\n</review_text>\n</review>\n"
)
STARTS = {"sst2_train": "sst2/sent/train_", "sst2_dev": "sst2/dev_", "sst2_test": "sst2/test_"}


@pytest.fixture
def mirror(toy_corpus, tmp_path, monkeypatch):
    (folder := tmp_path / "mirror").mkdir()
    with zipfile.ZipFile(folder / "trainDevTestTrees_PTB.zip", "w") as archive:
        for file in toy_corpus.glob("sst/*"):
            archive.write(file, f"trees/{file.name}")
    for file in toy_corpus.glob("parses/*"):
        columns = zip(*(row.split("\t") for row in file.read_text().splitlines()), strict=True)
        for end, column in zip(("labels.txt", "sents.parse.txt"), columns, strict=True):
            path = folder / (STARTS.get(file.stem, f"MR/{file.stem[-1]}.") + end)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text("\n".join(column))
    with tarfile.open(folder / "domain_sentiment_data.tar.gz", "w:gz") as archive:
        for domain in ("books", "dvd", "electronics", "kitchen_&_housewares"):
            for label in ("positive", "negative"):
                member = tarfile.TarInfo(f"sorted_data_acl/{domain}/{label}.review")
                member.size = len(content := REVIEW.format(label).encode())
                archive.addfile(member, io.BytesIO(content))
    counts = {name: len((toy_corpus / name).read_text().splitlines()) for name in fetching.EXPECTED}
    expected = {name: (2 if "amazon" in name else count, "") for name, count in counts.items()}
    monkeypatch.setattr(fetching, "EXPECTED", expected)
    return folder


@pytest.fixture
def address(mirror, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=mirror)
    ) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.mark.parametrize("place", ["address", "mirror"])
def test_fetching_makes_the_layout(place, request, toy_corpus, tmp_path, capsys):
    command = ["data", str(data := tmp_path / "data"), f"--from={request.getfixturevalue(place)}"]
    assert main(command) == 0
    for name in ("sst/dev.txt", "parses/sst2_train.tsv", "parses/mr_fold7.tsv"):
        assert (data / name).read_text() == (toy_corpus / name).read_text()
    first = json.loads((data / "amazon/kitchen.jsonl").read_text().splitlines()[0])
    assert first == {"text": 'It is "positive"\n<3', "label": "positive", "title": "A & B"}
    (data / "sst/dev.txt").unlink()
    capsys.readouterr()
    assert main(command) == 0
    assert capsys.readouterr().err.count("Fetched") == 1


def test_the_makers_addresses_are_the_default(address, tmp_path, monkeypatch):
    for name in ("_SST", "_AMAZON"):
        monkeypatch.setattr(fetching, name, (address, getattr(fetching, name)[1]))
    monkeypatch.setattr(fetching, "_PARSES", address)
    assert list(fetching.fetch(tmp_path / "data")) == list(fetching.EXPECTED)


@pytest.mark.parametrize(
    ("name", "content", "message", "absent"),
    [
        ("trainDevTestTrees_PTB.zip", b"<html>", "damaged", "sst/train.txt"),
        ("sst2/dev_labels.txt", b"P\n", "damaged", "parses/sst2_dev.tsv"),
        ("domain_sentiment_data.tar.gz", b"\x1f\x8b\x08", "damaged", "amazon/books.jsonl"),
        ("MR/3.labels.txt", None, "cannot download", "parses/mr_fold3.tsv"),
    ],
)
def test_a_bad_download_leaves_no_file(
    address, mirror, tmp_path, capsys, name, content, message, absent
):
    (mirror / name).write_bytes(content) if content else (mirror / name).unlink()
    assert main(["data", str(tmp_path / "data"), "--from", address]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "data" / absent).exists()


def test_the_check_names_each_bad_file(mirror, tmp_path, capsys):
    list(fetching.fetch(data := tmp_path / "data", str(mirror)))
    (data / "sst/dev.txt").write_text("(3 (2 a) (3 b)\n")
    (data / "parses/mr_fold0.tsv").write_text("P\t(S (NN a))\n")
    (data / "amazon/dvd.jsonl").unlink()
    assert main(["data", str(data), "--check"]) == 2
    out, err = capsys.readouterr()
    assert all(part in out for part in ("line 1", "1 rows, not", "missing"))
    assert "3 of the files" in err


@pytest.mark.slow
def test_the_real_corpora_are_the_expected_ones(corpora_folder):
    assert all(
        usable and remark.endswith("rows") for _, usable, remark in fetching.check(corpora_folder)
    )


def test_the_check_names_a_review_whose_label_is_no_polarity(tmp_path):
    (tmp_path / "amazon").mkdir()
    rows = '{"text": "Good.", "label": "positive"}\n{"text": "Bad.", "label": "neg"}\n'
    (tmp_path / "amazon/dvd.jsonl").write_text(rows)
    remarks = {name: remark for name, _, remark in fetching.check(tmp_path)}
    assert "line 2: a row needs a text" in remarks["amazon/dvd.jsonl"]
