import tempfile

import pytest

from semtree.util.compiling import cached_njit
from semtree.util.warning import SemtreeWarning


def twice(number):
    return 2 * number


def test_code_is_compiled_even_where_no_folder_can_be_written(monkeypatch):
    def refuse(**_):
        raise PermissionError

    with monkeypatch.context() as read_only:
        read_only.setattr(tempfile, "TemporaryFile", refuse)  # how Numba tries each folder
        with pytest.warns(SemtreeWarning, match="NUMBA_CACHE_DIR"):
            compiled = cached_njit()(twice)
    assert compiled(21) == 42
    assert compiled.signatures


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
def test_a_damaged_cache_is_written_anew(monkeypatch, tmp_path, suffix):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(tmp_path))
    cached_njit()(twice)(1)
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(path.read_bytes()[:30])
    assert cached_njit()(twice)(21) == 42
    assert (again := cached_njit()(twice))(21) == 42
    assert again.stats.cache_hits
