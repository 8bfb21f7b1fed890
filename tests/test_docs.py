"""The manual's code runs. `make docs` checks its links."""

import pytest

from tests.manual import PAGES, TUTORIALS, blocks, follow

EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    for language, _, code in blocks(page)
    if language == "python" and page not in TUTORIALS
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_example(code, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "assert" in code
    exec(code, {})


@pytest.mark.slow
@pytest.mark.parametrize("page", TUTORIALS, ids=lambda page: page.name)
def test_a_tutorial_works_from_start_to_end(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert any("assert" in code for _, _, code in blocks(page))
    follow(page)
