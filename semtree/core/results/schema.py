"""The JSON form of a result, which its dataclass alone defines."""

from collections.abc import Hashable
from dataclasses import fields
from functools import cache
from typing import Any, ClassVar, TypeVar, cast

from pydantic import AfterValidator, ConfigDict, TypeAdapter, ValidationError

from semtree.core.settings import first_problem
from semtree.util.errors import SemtreeError

T = TypeVar("T")
SOURCE = "the stored explanation"
_PLAIN = (str, int, float, type(None))


class Stored:
    """A dataclass whose fields are the keys of a JSON object, and whose types check that object.

    A field that is None is left out, and so is one that the `repr` leaves out. Unknown keys are
    ignored in reading, since a later semtree may add some.
    """

    __slots__ = ()
    __pydantic_config__ = ConfigDict(allow_inf_nan=False)
    EXTRA_KEYS: ClassVar[list[str]] = []  # attributes that are always written, as well

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON form, made of dictionaries, lists, strings and numbers."""
        return {
            key: value if isinstance(value, _PLAIN) else self.json_value(key, value)
            for key, always in _keys(cast(Hashable, type(self))).items()
            if (value := getattr(self, key)) is not None or always
        }

    def json_value(self, key: str, value: Any) -> Any:
        """Return what `to_dict` writes for an attribute that is no string, number or None."""
        if isinstance(value, Stored):
            return value.to_dict()
        if isinstance(value, dict):
            return dict(value)
        return [item.to_dict() if isinstance(item, Stored) else item for item in value]


@cache
def _keys(kind: Any) -> dict[str, bool]:
    """Return the keys of a class, those of its bases first, each with whether it may be null."""
    stored, keys = {field.name for field in fields(kind) if field.repr}, dict[str, bool]()
    for own in map(vars, reversed(kind.__mro__)):
        keys |= {name: False for name in own.get("__dataclass_fields__", ()) if name in stored}
        keys |= dict.fromkeys(own.get("EXTRA_KEYS", ()), True)
    return keys


_adapter = cache(TypeAdapter)


def validated(kind: type[T], content: object) -> T:
    """Build a value of a type from its JSON form."""
    try:
        return _adapter(cast(Hashable, kind)).validate_python(content)
    except ValidationError as error:
        raise SemtreeError(f"{SOURCE}: {first_problem(error)}") from error


def keyed_by(*choices: tuple[str, ...]) -> AfterValidator:
    """Check a dictionary's keys and restore their order, which some stores of JSON do not keep."""

    def ordered(given: dict[str, float]) -> dict[str, float]:
        for names in choices:
            if set(names) == set(given):
                return {name: given[name] for name in names}
        raise ValueError(f"the keys must be {', '.join(choices[-1])}")

    return AfterValidator(ordered)


def check_words(text: str, *parts: Any) -> None:
    """Refuse a node, an opinion or a target whose `start` and `end` do not give its `text`."""
    for part in parts:
        if part.start < 0 or not part.text or text[part.start : part.end] != part.text:
            raise SemtreeError(
                f"{SOURCE}: characters {part.start} to {part.end} of its text are not the words "
                "that it gives for them"
            )
