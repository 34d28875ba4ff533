"""Any of our dataclasses as plain data, and back. Its annotations are all that describes it.

So a new field needs no code here: it is saved, and a file without it gives it its default.
"""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast

import numpy as np

from .. import __version__
from ..arrays import Array
from ..errors import BlanketError
from ..origin import origins_state

T = TypeVar("T")


class TooNewError(BlanketError):
    def __init__(self, path: object) -> None:
        super().__init__(
            f"“{path}” was saved by a newer Blanket Desktop than this one ({__version__}). "
            "Update the app to open it."
        )


def plain(value: Any, *without: str) -> Any:
    """Dictionaries, lists, scalars and arrays. A field that starts with _ is a cache."""
    if value is None or isinstance(value, str | int | float | np.ndarray):
        return value
    if isinstance(value, tuple | list):
        return list(map(plain, value))
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value))
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if not is_dataclass(value):
        return value.item()
    return {
        name: (origins_state if name == "origins" else plain)(getattr(value, name))
        for name in _saved_fields(value.__class__)
        if name not in without
    }


def validated(kind: type[T], data: Any, path: object = "") -> T:
    """The inverse of `plain`. A ValueError says which value has the wrong type, or is missing."""
    from pydantic import ValidationError

    try:
        value: T = _adapter(cast(Any, kind)).validate_python([data])[0]
    except BlanketError as error:
        raise ValueError(error.message) from error
    except ValidationError as error:
        problems = error.errors(include_input=False)
        # To pass over a field that a later release added could give wrong results.
        if all(each["type"] == "unexpected_keyword_argument" for each in problems):
            raise TooNewError(path) from error
        place = ".".join(map(str, problems[0]["loc"][1:]))
        cause = "is missing" if problems[0]["type"] == "missing" else "has the wrong type"
        raise ValueError(f"“{place}” {cause}") from error
    return value


def require(condition: object, cause: str = "the saved values do not fit together") -> None:
    """While a file is opened, a false condition means that it is damaged."""
    if not condition:
        raise ValueError(cause)


def require_shape(shape: tuple[int, ...], *arrays: Array | None) -> None:
    require(all(each.shape == shape for each in arrays if each is not None))


def require_within(low: int, end: int, numbers: Any) -> None:
    require(not len(numbers) or low <= np.min(numbers) <= np.max(numbers) < end)


@cache
def _saved_fields(kind: Any) -> list[str]:
    return [each.name for each in fields(kind) if not each.name.startswith("_")]


@cache
def _adapter(kind: Any) -> Any:
    from pydantic import ConfigDict, TypeAdapter

    # Only as part of another type can a plain dataclass be given these rules.
    return TypeAdapter(tuple[kind], config=ConfigDict(extra="forbid", arbitrary_types_allowed=True))
