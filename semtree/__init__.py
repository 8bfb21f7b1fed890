"""See why a text is positive or negative.

```python
model = semtree.load()
model.explain("Slow, but never boring.").label
```
"""

import ast
import os
from importlib import import_module
from pathlib import Path

from semtree.util.version import __version__ as __version__

# PyTorch's idle threads otherwise spin, which starves them all once another program wants a core.
# OpenMP reads this when torch is imported, so it comes before any module that does that.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")

# The stub beside this file lists the public names. Each is imported on first use: PyTorch takes
# seconds, and until this module is imported the command line cannot answer Ctrl-C cleanly.
_MODULE_OF = {
    imported.name: str(statement.module)
    for statement in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(statement, ast.ImportFrom)
    for imported in statement.names
}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> object:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'semtree' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
