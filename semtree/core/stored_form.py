"""Let results be read back from dictionaries, without depending on the code that reads them."""

from collections.abc import Callable, Mapping
from typing import Any, ClassVar


class ReadFromDictionaries:
    """A base for results. The package sets `read_result` when it is imported."""

    read_result: ClassVar[Callable[[Mapping[str, Any]], Any]]
