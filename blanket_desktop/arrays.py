"""Names for the kinds of array that pass between layers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Bools = NDArray[np.bool_]
Strings = NDArray[np.object_]
Array = NDArray[Any]

State = tuple[dict[str, Any], dict[str, Array]]
"""A value as it is saved: JSON-able facts, and named arrays."""
