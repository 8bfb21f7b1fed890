"""Let results draw themselves in a notebook, without depending on the code that draws."""

from collections.abc import Callable
from typing import Any, ClassVar


class ShownInNotebooks:
    """A base for results. The package sets `to_html_fragment` when it is imported."""

    to_html_fragment: ClassVar[Callable[[Any], str]]

    def _repr_html_(self) -> str:
        return ShownInNotebooks.to_html_fragment(self)
