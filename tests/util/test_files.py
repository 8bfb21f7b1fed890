import os

import pytest

from semtree import SemtreeError
from semtree.util.files import decode_text, replacing, write_atomically


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_in_the_usual_encodings(encoding):
    text = "£5 – a naïve “café”\r\n"
    assert decode_text(text.encode(encoding), "it") == text


@pytest.mark.parametrize("content", [b"PK\x03\x04\x00", b"\xff\xfea", "good".encode("utf-16-le")])
def test_what_is_not_text_is_refused(content):
    with pytest.raises(SemtreeError, match="it is not text"):
        decode_text(content, "it")


@pytest.mark.skipif(os.name != "posix", reason="elsewhere the draft has a name until it is closed")
def test_a_kill_while_writing_would_leave_only_the_old_file(tmp_path):
    (path := tmp_path / "out.csv").write_bytes(b"old")
    with replacing(path) as file:
        file.write(b"new")
        assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"old")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"new")


def test_a_killed_run_s_copy_is_cleared_away(tmp_path):
    own, other = (tmp_path / f".{name}.{'0' * 32}.partial" for name in ("a[1].csv", "b.csv"))
    for path in (own, other):
        path.touch()
        os.utime(path, (0, 0))
    write_atomically(tmp_path / "a[1].csv", b"new")
    assert (own.exists(), other.exists()) == (False, True)
