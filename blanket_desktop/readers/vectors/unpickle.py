"""Reading a pickle's data without running anything that it names.

Every class and function that a pickle asks for is replaced by an inert stand-in, NumPy's
included: arrays are rebuilt here from their plain bytes. Any other name is refused.
"""

import pickle
import re
from functools import partial
from typing import IO, Any

import numpy as np

from ...arrays import Array
from ...errors import BlanketError
from ...messages import quoted

_PLAIN_TYPE = re.compile(r"[<>|=]?[fiubUS]\d+")
# What gensim's models mention beside their vectors. None of it is needed.
_IGNORED = re.compile(
    r"gensim\..*|numpy\.random\..*|numpy\.(float|u?int)\d+|collections\.(deque|Counter)"
    r"|(builtins|__builtin__)\.(hash|object|int|long|float|str|list|dict|set|frozenset)"
)


class Inert:
    """Stands for any object; `state` is what the pickle says about it."""

    arguments: tuple[Any, ...] = ()
    state: Any = None

    def __init__(self, *arguments: Any) -> None:
        self.arguments = arguments

    def __setstate__(self, state: Any) -> None:
        self.state = state


class _Dtype(Inert):
    def plain(self) -> np.dtype[Any]:
        code = self.arguments[0]
        if code in ("O4", "O8"):
            return np.dtype(object)
        if not _PLAIN_TYPE.fullmatch(code):
            raise ValueError(f"unsupported array type {code}")
        return np.dtype(f"{self.state[1][:1]}{code}")


class StoredArray(Inert):
    def array(self) -> Array:
        shape, dtype, fortran, data = self.state[-4:]
        if dtype.plain().kind == "O":
            flat = np.fromiter(data, dtype=object)
        else:
            flat = np.frombuffer(_raw(data), dtype=dtype.plain())
        return flat.reshape(shape, order="F" if fortran else "C")


def _raw(data: Any, encoding: str = "latin1") -> Any:
    """Python 2 and protocol 2 store bytes as text."""
    return data.encode("latin1") if isinstance(data, str) else data


def _from_buffer(data: Any, dtype: _Dtype, shape: Any, order: str, *_: Any) -> StoredArray:
    stored = StoredArray()
    stored.state = shape, dtype, order == "F", data
    return stored


def _scalar(dtype: _Dtype, data: Any) -> Any:
    return np.frombuffer(_raw(data), dtype=dtype.plain())[0].item() if data else ""


def _dictionary(content: Any = None) -> dict[Any, Any]:
    return _Dictionary(content if isinstance(content, list) else ())


class _Dictionary(dict[Any, Any]):
    """Unlike dict, it accepts the attributes that an OrderedDict may be saved with."""


_STAND_INS: dict[str, Any] = {
    "numpy.ndarray": Inert,
    "numpy.dtype": _Dtype,
    "numpy.core.multiarray._reconstruct": StoredArray,
    "numpy.core.multiarray.scalar": _scalar,
    "numpy.core.numeric._frombuffer": _from_buffer,
    "_codecs.encode": _raw,
    "collections.OrderedDict": _dictionary,
    "collections.defaultdict": _dictionary,
    "copy_reg._reconstructor": Inert,
    "copyreg._reconstructor": Inert,
}


# The C unpickler reserves as much memory as a damaged index asks for; this one does not.
class _Unpickler(pickle._Unpickler):
    def __init__(self, file: IO[bytes], source: str) -> None:
        super().__init__(file, encoding="latin1")
        self._source = source

    def find_class(self, module: str, name: str) -> Any:
        wanted = f"{module}.{name}".replace("numpy._core", "numpy.core")
        if wanted in _STAND_INS:
            # A fresh wrapper, since a pickle can set attributes on what it is given.
            return partial(_STAND_INS[wanted])
        if _IGNORED.fullmatch(wanted):
            return type("Ignored", (Inert,), {})
        raise BlanketError(
            f"{self._source} was refused, because opening it would run code "
            f"({quoted(wanted, 60)}). Save the vectors as .npy, CSV or word2vec text instead."
        )


def unpickle(file: IO[bytes], source: str) -> Any:
    return _Unpickler(file, source).load()
