"""Names for the kinds of array that pass between layers."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class _Of:
    """Tells pydantic, when a saved file is opened, what an array must hold."""

    dtype: type

    def __get_pydantic_core_schema__(self, *_: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.no_info_plain_validator_function(self._checked)

    def _checked(self, value: Any) -> NDArray[Any]:
        array, kind = np.asarray(value), np.dtype(self.dtype).kind
        # JSON may spell a whole number without its point, but is never the source of texts.
        kinds = {"f": "fi", "O": "O" * (array is value)}.get(kind, kind)
        if array.dtype.kind not in kinds:
            raise ValueError("the array holds another type")
        return array.astype(self.dtype, copy=False)


Matrix = Annotated[NDArray[np.float32], _Of(np.float32)]
Floats = Annotated[NDArray[np.float64], _Of(np.float64)]
Ints = Annotated[NDArray[np.intp], _Of(np.intp)]
Bools = Annotated[NDArray[np.bool_], _Of(np.bool_)]
Strings = Annotated[NDArray[np.object_], _Of(np.object_)]
Array = NDArray[Any]

State = tuple[dict[str, Any], dict[str, Array]]
"""A value as it is saved: JSON-able facts, and named arrays."""
