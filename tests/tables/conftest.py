import pytest

from semtree.tables.reading import open_table
from semtree.tables.table import Layout


@pytest.fixture
def read(tmp_path):
    def opened(name, content, limits=None, **layout):
        (path := tmp_path / name).write_bytes(
            content.encode() if isinstance(content, str) else content
        )
        return open_table(path, Layout(**layout), limits)

    return opened
