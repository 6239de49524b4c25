"""The class of dtypes."""

from __future__ import annotations

import functools
import importlib
import sys
from typing import TYPE_CHECKING, Any

from tblob import _tblob

_KINDS = {"bool": "b", "int": "i", "uint": "u", "float": "f", "bfloat": "f", "complex": "c"}
# NumPy's are x87's format, and not the IEEE ones that have these names in DLPack.
_LONG_DOUBLES = ("float96", "float128", "complex192", "complex256")


class DType:
    """A dtype. It equals its own name, such as "float32", and the same dtype of NumPy, PyTorch or
    JAX. It is made from any of those, or from a type string such as "<f4"."""

    __slots__ = ("_flag", "_itemsize", "_kind", "_name")
    _flag: int  # its tb_dtype, which the compiled module reads
    _itemsize: int
    _kind: str
    _name: str

    def __new__(cls, dtype: object) -> DType:
        return to_dtype(dtype)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, DType):
            return self._flag == other._flag
        if isinstance(other, str):
            return self._name == other
        if not isinstance(other, type) and "dtype" not in type(other).__name__.lower():
            return NotImplemented
        try:
            return self == to_dtype(other)
        except TypeError:
            return NotImplemented

    def __hash__(self) -> int:
        return hash(self._name)

    def __str__(self) -> str:
        return self._name

    def __format__(self, spec: str) -> str:
        return format(self._name, spec)

    def __repr__(self) -> str:
        return f"DType({self._name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return DType, (self._name,)

    @property
    def name(self) -> str:
        """The name, such as "float32"."""
        return self._name

    @property
    def itemsize(self) -> int:
        """The bytes in one element."""
        return self._itemsize

    @property
    def kind(self) -> str:
        """NumPy's letter: b, i, u, f or c, and V for any other."""
        return self._kind

    @property
    def dtype(self) -> Any:
        """The same dtype in NumPy, which looks for it under this name."""
        numpy = importlib.import_module("numpy")
        if self in OF_NUMPY:
            return numpy.dtype(self._name)
        try:
            return numpy.dtype(getattr(importlib.import_module("ml_dtypes"), self._name))
        except (ImportError, AttributeError):
            raise TypeError(
                f"NumPy has no {self}: install ml_dtypes if that has it, "
                "or first use astype('float32') or view()"
            ) from None

    # Code that is written for NumPy, such as Zarr's, reads more of a dtype than the above. And
    # numpy.isdtype(), by which xarray decides to skip NaN, says no to all but instances of its own.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name.startswith("_") or self not in OF_NUMPY:
                raise AttributeError(f"the dtype {self} has no attribute {name!r}")
            return getattr(self.dtype, name)

        @property
        def __class__(self) -> type:
            return type(self.dtype) if "numpy" in sys.modules and self in OF_NUMPY else DType


@functools.cache
def numbered(flag: int) -> DType:
    dtype = object.__new__(DType)
    name, dtype._itemsize = _tblob.dtype_facts(flag)
    dtype._kind = next((kind for start, kind in _KINDS.items() if name.startswith(start)), "V")
    dtype._flag, dtype._name = flag, name
    return dtype


@functools.lru_cache(256)
def _named(name: str) -> DType:
    # PyTorch's print as "torch.float32".
    return numbered(_tblob.find_dtype(name.rpartition(".")[2]))


def to_dtype(dtype: object) -> DType:
    """As DType(), in a third of the time, for calls that are often small."""
    if type(dtype) is DType:
        return dtype
    if isinstance(dtype, str):
        return _named(dtype)
    found = _named(str(getattr(dtype, "__name__", dtype)))
    if found.name in _LONG_DOUBLES and hasattr(dtype, "char"):
        raise TypeError(f"NumPy's {found} has no dtype in tblob: cast it to 64 bits first")
    return found


def dtype_or(dtype: object, default: DType | str) -> DType:
    return to_dtype(default if dtype is None else dtype)


def with_byte_order(dtype: object) -> tuple[DType, bool]:
    """For a dtype that describes given memory: also whether that is big-endian, as in ">i2"."""
    text = dtype if isinstance(dtype, str) else getattr(dtype, "str", None)
    if isinstance(text, str) and text.startswith((">", "!")):
        return to_dtype(text[1:]), True
    return to_dtype(dtype), False


# The array API standard's, all of which NumPy has.
STANDARD = tuple(
    map(
        _named,
        "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 "
        "float32 float64 complex64 complex128".split(),
    )
)
OF_NUMPY = frozenset((*STANDARD, _named("float16")))
