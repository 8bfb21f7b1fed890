import json

import pytest

from semtree.util import paths


@pytest.mark.slow
def test_the_example_notebook_ends_in_themes_and_a_tree():
    cells = json.loads((paths.ROOT / "examples" / "reviews.ipynb").read_bytes())["cells"]
    *steps, last = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    names = {}
    for step in steps:
        exec(step, names)
    assert len(names["verdicts"]) == len(names["table"])
    assert names["themes"]
    assert "<svg" in eval(last, names)._repr_html_()
